#include "clabi/field/seeds.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "clabi/error.hpp"
#include "field/axes.hpp"

namespace clabi {
namespace {

/// The place at these fractions of the grid's axes.
Point within(const Grid& grid, Point fractions) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double last = static_cast<double>(grid.shape[axis]) - 1;
    fractions[axis] = std::lerp(detail::distance_at(grid, axis, 0),
                                detail::distance_at(grid, axis, last), fractions[axis]);
  }
  return Transform{grid.direction, grid.origin}(fractions);
}

std::vector<Point> room_for(double count) {
  constexpr double most_seeds = 0x1p32;
  if (count > most_seeds) {
    throw InputError(
        fmt::format("{:.0f} seeds are too many; the limit is {:.0f}", count, most_seeds));
  }
  std::vector<Point> seeds;
  seeds.reserve(static_cast<std::size_t>(count));
  return seeds;
}

}  // namespace

std::vector<Point> lattice_seeds(const Grid& grid, const std::array<std::size_t, 3>& counts) {
  const auto count = [&](std::size_t axis) { return static_cast<double>(counts[axis]); };
  const auto centre = [&](std::size_t axis, std::size_t i) {
    return (static_cast<double>(i) + 0.5) / count(axis);
  };
  const double total = count(0) * count(1) * count(2);
  std::vector<Point> seeds = room_for(total);
  for (std::size_t k = 0; k < counts[2] && total > 0; ++k) {
    for (std::size_t j = 0; j < counts[1]; ++j) {
      for (std::size_t i = 0; i < counts[0]; ++i) {
        seeds.push_back(within(grid, {centre(0, i), centre(1, j), centre(2, k)}));
      }
    }
  }
  return seeds;
}

Point point_in_plane(const Grid& grid, double first, double second) {
  const Box box = grid.bounds();
  if (box.min[2] == box.max[2]) return {first, second, box.min[2]};
  if (box.min[1] == box.max[1]) return {first, box.min[1], second};
  if (box.min[0] == box.max[0]) return {box.min[0], first, second};
  throw InputError(fmt::format(
      "the point {}, {} has two coordinates, but the grid is not flat in x, y or z; give all three",
      first, second));
}

std::vector<Point> random_seeds(const Grid& grid, std::size_t count, std::uint64_t random_seed) {
  // The standard fixes this engine's output, but not that of its distributions.
  std::mt19937_64 engine(random_seed);
  const auto draw = [&] { return static_cast<double>(engine() >> 11U) * 0x1p-53; };
  std::vector<Point> seeds = room_for(static_cast<double>(count));
  while (seeds.size() < count) seeds.push_back(within(grid, {draw(), draw(), draw()}));
  return seeds;
}

}  // namespace clabi
