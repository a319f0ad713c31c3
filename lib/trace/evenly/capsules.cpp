#include "trace/evenly/capsules.hpp"

namespace clabi::detail::evenly {
namespace {

/// A seed's distance from all lines is a little under 1, so that rounding and a gentle bend do not
/// let a line shut out the seeds beside it.
constexpr double seed_clearance = 0.99;
constexpr double line_clearance = 0.5;
/// Parts of a line that are farther apart along it than this belong to different turns.
constexpr double one_turn = 1 + Capsule::longest;

}  // namespace

Capsules::Capsules(const Space& space) : space_(space) {
  // A mesh may fill little of its region, and then the buckets are wider than the spacing.
  double width = 1;
  const auto count_along = [&](std::size_t axis) {
    return std::max(1.0, std::floor(space.extent(axis) / width));
  };
  while (count_along(0) * count_along(1) * count_along(2) > std::max(0x1p20, 4 * space.volume()))
    width *= 1.25;
  std::int64_t buckets = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double count = count_along(axis);
    slab_counts_[axis] = static_cast<std::int64_t>(count);
    slabs_per_unit_[axis] = count > 1 ? count / space.extent(axis) : 0;
    strides_[axis] = buckets;
    buckets *= slab_counts_[axis];
  }
  newest_.assign(static_cast<std::size_t>(buckets), none);
}

inline std::int64_t Capsules::slab_at(std::size_t axis, double coordinate) const {
  const double slab = (coordinate - space_.region().min[axis]) * slabs_per_unit_[axis];
  const auto last = static_cast<double>(slab_counts_[axis] - 1);
  return static_cast<std::int64_t>(space_.wraps(axis) ? std::floor(slab)
                                                      : std::clamp(slab, 0.0, last));
}

inline std::size_t Capsules::offset_of(std::size_t axis, std::int64_t slab) const {
  const std::int64_t count = slab_counts_[axis];
  if (slab < 0 || slab >= count) slab = (slab % count + count) % count;
  return static_cast<std::size_t>(slab * strides_[axis]);
}

std::size_t Capsules::bucket_at(const Point& p) const {
  std::size_t bucket = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) bucket += offset_of(axis, slab_at(axis, p[axis]));
  return bucket;
}

void Capsules::add(const Capsule& capsule) {
  const Point middle = capsule.chord.at(0.5);
  std::uint32_t& newest = newest_[bucket_at(middle)];
  capsules_.push_back(capsule);
  links_.push_back({middle, newest});
  newest = static_cast<std::uint32_t>(size() - 1);
}

void Capsules::truncate(std::size_t count) {
  for (; size() > count; links_.pop_back(), capsules_.pop_back())
    newest_[bucket_at(links_.back().middle)] = links_.back().previous;
}

/// Calls test(index, chord) for the capsules whose middle is within `reach`, until it returns true.
/// The chord is moved to the image nearest to `centre`.
template <class Test>
bool Capsules::any_within(double reach, const Point& centre, const Test& test) const {
  const bool wraps = space_.wraps(0) || space_.wraps(1) || space_.wraps(2);
  const auto any_in = [&](std::size_t bucket) {
    for (std::uint32_t i = newest_[bucket]; i != none; i = links_[i].previous) {
      const Point difference = centre - links_[i].middle;
      const Point shift = wraps ? space_.whole_periods(difference) : Point{};
      if (dot(difference - shift, difference - shift) > reach * reach) continue;
      const Segment& chord = capsules_[i].chord;
      if (test(i, Segment{chord.from + shift, chord.to + shift})) return true;
    }
    return false;
  };
  // Most seeds are refused, and mostly by a capsule in their own bucket.
  const std::size_t own = bucket_at(centre);
  if (any_in(own)) return true;
  std::array<std::int64_t, 3> low{};
  std::array<std::int64_t, 3> high{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = slab_at(axis, centre[axis] - reach);
    high[axis] = slab_at(axis, centre[axis] + reach);
  }
  for (std::int64_t k = low[2]; k <= high[2]; ++k) {
    for (std::int64_t j = low[1]; j <= high[1]; ++j) {
      const std::size_t row = offset_of(2, k) + offset_of(1, j);
      for (std::int64_t i = low[0]; i <= high[0]; ++i) {
        const std::size_t other = row + offset_of(0, i);
        if (other != own && any_in(other)) return true;
      }
    }
  }
  return false;
}

bool Capsules::has_room_for_seed(const Point& seed) const {
  return !any_within(
      seed_clearance + Capsule::longest / 2, seed,
      [&](std::size_t, const Segment& c) { return distance(c, seed) < seed_clearance; });
}

bool Capsules::has_room_for(const Capsule& capsule, const OwnLine& own) const {
  const auto is_in_the_way = [&](std::size_t index, const Segment& chord) {
    const Capsule& other = (*this)[index];
    if (index >= own.first_capsule) {
      const double apart = std::abs(capsule.place - other.place);
      if (apart < one_turn || (own.loop_length > 0 && own.loop_length - apart < one_turn))
        return false;
    }
    return distance(capsule.chord, chord) < line_clearance + capsule.radius + other.radius;
  };
  // No point of a stretch is farther than half its length from the middle of its chord.
  return !any_within(line_clearance + Capsule::longest, capsule.chord.at(0.5), is_in_the_way);
}

}  // namespace clabi::detail::evenly
