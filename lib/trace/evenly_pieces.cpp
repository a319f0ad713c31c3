#include "trace/evenly_pieces.hpp"

namespace clabi::detail::evenly {
namespace {

/// A little under 1, so that rounding and a gentle bend do not let a line shut out its own seeds.
constexpr double seed_clearance = 0.99;
constexpr double line_clearance = 0.5;
/// Parts of a line that are farther apart along it than this belong to different turns.
constexpr double one_turn = 1 + Piece::longest;

}  // namespace

Pieces::Pieces(const Space& space) : space_(space) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double count = std::max(1.0, std::floor(space.extent(axis)));
    slab_counts_[axis] = static_cast<std::int64_t>(count);
    slabs_per_unit_[axis] = count > 1 ? count / space.extent(axis) : 0;
  }
  newest_.assign(static_cast<std::size_t>(slab_counts_[0] * slab_counts_[1] * slab_counts_[2]),
                 none);
}

std::int64_t Pieces::slab_at(std::size_t axis, double coordinate) const {
  const double slab = std::floor((coordinate - space_.region().min[axis]) * slabs_per_unit_[axis]);
  const auto last = static_cast<double>(slab_counts_[axis] - 1);
  return static_cast<std::int64_t>(space_.wraps(axis) ? slab : std::clamp(slab, 0.0, last));
}

std::size_t Pieces::bucket(const std::array<std::int64_t, 3>& slabs) const {
  const auto in_box = [&](std::size_t axis) {
    const std::int64_t count = slab_counts_[axis];
    return space_.wraps(axis) ? (slabs[axis] % count + count) % count : slabs[axis];
  };
  return static_cast<std::size_t>(in_box(0) +
                                  slab_counts_[0] * (in_box(1) + slab_counts_[1] * in_box(2)));
}

std::size_t Pieces::bucket_of(const Piece& piece) const {
  const Point middle = space_.wrapped(piece.chord.at(0.5));
  return bucket({slab_at(0, middle[0]), slab_at(1, middle[1]), slab_at(2, middle[2])});
}

void Pieces::add(const Piece& piece) {
  std::uint32_t& newest = newest_[bucket_of(piece)];
  entries_.push_back({piece, newest});
  newest = static_cast<std::uint32_t>(entries_.size() - 1);
}

void Pieces::truncate(std::size_t count) {
  for (; entries_.size() > count; entries_.pop_back())
    newest_[bucket_of(entries_.back().piece)] = entries_.back().previous;
}

/// Calls test(index, chord) for the pieces whose middle is within `reach`, until it says yes. The
/// chord is moved to the image nearest to `centre`.
template <class Test>
bool Pieces::any_within(double reach, const Point& centre, const Test& test) const {
  const auto any_in = [&](std::size_t bucket) {
    for (std::uint32_t i = newest_[bucket]; i != none; i = entries_[i].previous) {
      const Segment& chord = entries_[i].piece.chord;
      const Point difference = centre - chord.at(0.5);
      const Point shift = space_.whole_periods(difference);
      if (dot(difference - shift, difference - shift) > reach * reach) continue;
      if (test(i, Segment{chord.from + shift, chord.to + shift})) return true;
    }
    return false;
  };
  const Point p = space_.wrapped(centre);
  std::array<std::int64_t, 3> low{};
  std::array<std::int64_t, 3> high{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = slab_at(axis, p[axis] - reach);
    high[axis] = slab_at(axis, p[axis] + reach);
  }
  // Most seeds are refused, and mostly by a piece in their own bucket.
  const std::size_t own = bucket({slab_at(0, p[0]), slab_at(1, p[1]), slab_at(2, p[2])});
  if (any_in(own)) return true;
  for (std::int64_t k = low[2]; k <= high[2]; ++k) {
    for (std::int64_t j = low[1]; j <= high[1]; ++j) {
      for (std::int64_t i = low[0]; i <= high[0]; ++i) {
        const std::size_t other = bucket({i, j, k});
        if (other != own && any_in(other)) return true;
      }
    }
  }
  return false;
}

bool Pieces::has_room_for_seed(const Point& seed) const {
  return !any_within(seed_clearance + Piece::longest / 2, seed, [&](std::size_t, const Segment& c) {
    return distance(c, seed) < seed_clearance;
  });
}

bool Pieces::has_room_for(const Piece& piece, const OwnLine& own) const {
  const auto is_in_the_way = [&](std::size_t index, const Segment& chord) {
    const Piece& other = (*this)[index];
    if (index >= own.first_piece) {
      const double apart = std::abs(piece.place - other.place);
      if (apart < one_turn || (own.loop_length > 0 && own.loop_length - apart < one_turn))
        return false;
    }
    return distance(piece.chord, chord) < line_clearance + piece.radius + other.radius;
  };
  // No point of a stretch is farther than half its length from the middle of its chord.
  return !any_within(line_clearance + Piece::longest, piece.chord.at(0.5), is_in_the_way);
}

}  // namespace clabi::detail::evenly
