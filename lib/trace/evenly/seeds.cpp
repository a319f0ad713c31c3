#include "trace/evenly/seeds.hpp"

#include <numbers>

namespace clabi::detail::evenly {

Flanks::Flanks(const Space& space, const Capsules& capsules)
    : space_(space), capsules_(capsules), sides_{{1, 0}, {-1, 0}} {
  std::ranges::stable_sort(axes_, {}, [&](std::size_t axis) { return space.extent(axis); });
  // In a volume, six sides make parallel lines pack in hexagons.
  constexpr double rise = std::numbers::sqrt3 / 2;
  if (space.extent(axes_[0]) >= rise)
    sides_.insert(sides_.end(), {{0.5, rise}, {-0.5, -rise}, {-0.5, rise}, {0.5, -rise}});
}

void Flanks::add_line(std::size_t first_capsule, std::size_t end_capsule) {
  for (std::size_t side = 0; side < sides_.size(); ++side)
    flanks_.push_back({first_capsule, end_capsule, side});
}

std::optional<Point> Flanks::seed_beside(const Segment& chord, std::size_t side) const {
  const double length = norm(chord.along());
  if (length == 0) return std::nullopt;
  const Point tangent = 1 / length * chord.along();
  // The first two sides lie across the thinnest axis, so that they stay in a plane or a slab.
  Point up{};
  up[axes_[std::abs(tangent[axes_[0]]) < 0.9 ? 0 : 1]] = 1;
  const Point level = 1 / norm(cross(up, tangent)) * cross(up, tangent);
  return chord.at(0.5) + sides_[side][0] * level + sides_[side][1] * cross(tangent, level);
}

void Flanks::propose(Flank& flank, std::vector<Point>& seeds) const {
  const bool gave_no_line = flank.last_seed && capsules_.has_room_for_seed(*flank.last_seed);
  flank.seeds_a_round = gave_no_line ? 2 * flank.seeds_a_round : 1;
  const std::size_t enough = seeds.size() + flank.seeds_a_round;
  for (; flank.next_capsule < flank.end_capsule && seeds.size() < enough; flank.next_capsule += 2) {
    const auto seed = seed_beside(capsules_[flank.next_capsule].chord, flank.side);
    if (!seed || !space_.contains(*seed) || !capsules_.has_room_for_seed(*seed)) continue;
    seeds.push_back(*seed);
    flank.last_seed = seed;
  }
}

std::vector<Point> Flanks::next_round() {
  std::vector<Point> seeds;
  for (Flank& flank : flanks_) propose(flank, seeds);
  std::erase_if(flanks_,
                [](const Flank& flank) { return flank.next_capsule >= flank.end_capsule; });
  return seeds;
}

Sweep::Sweep(const Space& space, const Capsules& capsules) : space_(space), capsules_(capsules) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    counts_[axis] = static_cast<std::size_t>(std::max(1.0, std::ceil(2 * space.extent(axis))));
    total_ *= counts_[axis];
  }
}

Point Sweep::seed(std::size_t number) const {
  Point p = space_.region().min;
  for (std::size_t axis = 0; axis < 3; number /= counts_[axis++]) {
    const double pitch = space_.extent(axis) / static_cast<double>(counts_[axis]);
    p[axis] += pitch * (static_cast<double>(number % counts_[axis]) + 0.5);
  }
  return p;
}

std::vector<Point> Sweep::next(std::size_t count) {
  constexpr std::size_t most_looks = std::size_t{1} << 16U;
  std::vector<Point> seeds;
  for (const std::size_t end = std::min(total_, next_ + most_looks);
       next_ < end && seeds.size() < count; ++next_) {
    if (const Point p = seed(next_); capsules_.has_room_for_seed(p)) seeds.push_back(p);
  }
  return seeds;
}

}  // namespace clabi::detail::evenly
