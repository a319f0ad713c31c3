#include "trace/lattice/seed_places.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

using Cell = std::array<std::int64_t, 3>;

/// A whole number, and the rest from 0 to 1.
inline std::pair<float, float> split_index(double index) {
  constexpr double far_outside = 1e9;
  // Adding this rounds to a whole number, in half the time of std::floor.
  constexpr double rounder = 0x1.8p52;
  const double bounded = std::max(-far_outside, std::min(far_outside, index));
  const double whole = (bounded - 0.5 + rounder) - rounder;
  return {static_cast<float>(whole), static_cast<float>(bounded - whole)};
}

inline Place place_at(const Point& index) {
  const auto [cell_x, offset_x] = split_index(index[0]);
  const auto [cell_y, offset_y] = split_index(index[1]);
  const auto [cell_z, offset_z] = split_index(index[2]);
  return {cell_x, cell_y, cell_z, offset_x, offset_y, offset_z};
}

class Placer {
 public:
  Placer(const LocalFrame& frame, const Periods& periods)
      : frame_(frame),
        periods_(periods),
        first_{frame.grid.extentMinX, frame.grid.extentMinY, frame.grid.extentMinZ},
        from_world_(frame.from_world),
        coordinates_(frame.field.coordinates()),
        own_bounds_(frame.field.grid().bounds()) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!frame.is_flat(axis)) continue;
      from_world_.linear[axis] = {};
      from_world_.translation[axis] = static_cast<double>(first_[axis]);
    }
  }

  void place(std::span<const Point> seeds, Place* places) const {
    const Transform from_world = from_world_;
    if (!frame_.is_rectilinear) {
      for (const Point& seed : seeds) *places++ = place_at(from_world(seed));
      return;
    }
    for (const Point& seed : seeds) {
      Point index = from_world(in_grid_coordinates(seed));
      for (std::size_t axis = 0; axis < 3; ++axis)
        index[axis] = frame_.axes[axis].index_at(index[axis], periods_[axis]);
      *places++ = place_at(index);
    }
  }

  std::optional<Place> on_valid_side(const Place& own) const {
    constexpr float on_face = 1e-4F;
    for (unsigned sides = 1; sides < 8; ++sides) {
      const auto across = [&](unsigned axis, float offset) {
        return (sides >> axis & 1U) == 0 ? 0.0F
               : offset < on_face        ? -1.0F
               : offset > 1 - on_face    ? 1.0F
                                         : 0.0F;
      };
      const LocalPoint on{across(0, own.offsetX), across(1, own.offsetY), across(2, own.offsetZ)};
      // Any other choice of sides that names this cell has fewer bits, and came before.
      if (std::ranges::count(on, 0.0F) != 3 - std::popcount(sides)) continue;
      const Place place{own.cellX + on[0],   own.cellY + on[1],   own.cellZ + on[2],
                        own.offsetX - on[0], own.offsetY - on[1], own.offsetZ - on[2]};
      if (is_valid(place)) return is_valid(own) ? std::nullopt : std::optional(place);
    }
    return std::nullopt;
  }

 private:
  Point in_grid_coordinates(Point seed) const {
    if (coordinates_ == Coordinates::cartesian) return seed;
    if (is_polar(coordinates_)) seed = from_cartesian(coordinates_, seed);
    if (coordinates_ == Coordinates::lonlat && std::abs(seed[1]) > 90) seed[1] *= 1e6;
    // On a grid that wraps, a line keeps the turn that its seed is in.
    const std::size_t axis = azimuth_axis(coordinates_);
    if (frame_.turn.cells == 0) {
      seed[axis] = nearest_turn(seed[axis], (own_bounds_.min[axis] + own_bounds_.max[axis]) / 2,
                                full_turn(coordinates_));
    }
    return seed;
  }

  std::size_t corner_along(std::size_t axis, std::int64_t cell, std::int64_t side) const {
    const auto last = static_cast<std::int64_t>(frame_.axes[axis].samples()) - 1;
    const auto period = static_cast<std::int64_t>(periods_[axis].cells);
    cell -= first_[axis];
    if (period > 0) return static_cast<std::size_t>(((cell + side) % period + period) % period);
    return static_cast<std::size_t>(
        std::min(std::max<std::int64_t>(std::min(cell, last - 1), 0) + side, last));
  }

  bool is_valid(const Place& place) const {
    const Cell cell{std::lround(place.cellX), std::lround(place.cellY), std::lround(place.cellZ)};
    for (unsigned corner = 0; corner < 8; ++corner) {
      Region point{.count = {1, 1, 1}};
      for (std::size_t axis = 0; axis < 3; ++axis)
        point.first[axis] = corner_along(axis, cell[axis], corner >> axis & 1U);
      LocalPoint vector{};
      frame_.vectors->read(point, vector);
      if (survey_floats(vector).has_invalid) return false;
    }
    return true;
  }

  const LocalFrame& frame_;
  const Periods& periods_;
  Cell first_;
  Transform from_world_;
  Coordinates coordinates_;
  Box own_bounds_;
};

}  // namespace

void place_seeds(const LocalFrame& frame, const Periods& periods, std::span<const Point> seeds,
                 std::span<Place> places) {
  const Placer placer(frame, periods);
  parallel_for(seeds.size(), 32768, [&](std::size_t begin, std::size_t end) {
    placer.place(seeds.subspan(begin, end - begin), places.data() + begin);
  });
}

std::optional<Place> on_valid_side(const LocalFrame& frame, const Periods& periods,
                                   const Place& seed) {
  // Most seeds are on no face, and need no Placer.
  const LocalPoint offsets{seed.offsetX, seed.offsetY, seed.offsetZ};
  const auto is_within = [&](std::size_t axis) {
    return frame.is_flat(axis) || (offsets[axis] > 1e-3F && offsets[axis] < 1 - 1e-3F);
  };
  if (is_within(0) && is_within(1) && is_within(2)) return std::nullopt;
  return Placer(frame, periods).on_valid_side(seed);
}

}  // namespace clabi::detail
