#include "clabi/field/seeds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/seeds/drawing.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

using detail::draw;
using detail::room_for;

/// The place at these fractions of the grid's axes.
Point within(const Grid& grid, Point fractions) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double last = static_cast<double>(grid.shape[axis]) - 1;
    fractions[axis] = std::lerp(detail::distance_at(grid, axis, 0),
                                detail::distance_at(grid, axis, last), fractions[axis]);
  }
  return Transform{grid.direction, grid.origin}(fractions);
}

/// Where seed `index` of `count` lies between two ends.
Point between(const Point& from, const Point& to, std::size_t index, std::size_t count) {
  const double part = count > 1 ? static_cast<double>(index) / static_cast<double>(count - 1) : 0.5;
  return {std::lerp(from[0], to[0], part), std::lerp(from[1], to[1], part),
          std::lerp(from[2], to[2], part)};
}

void require_finite(const char* shape, std::initializer_list<Point> points) {
  for (const Point& p : points) {
    if (std::ranges::all_of(p, [](double x) { return std::isfinite(x); })) continue;
    throw InputError(detail::failure("invalid_seeds",
                                     "the seeds' {} has the point {}; it must be finite", shape,
                                     fmt::to_string(fmt::join(p, ", "))));
  }
}

}  // namespace

std::vector<Point> lattice_seeds(const Grid& grid, const std::array<std::size_t, 3>& counts) {
  const auto count = [&](std::size_t axis) { return static_cast<double>(counts[axis]); };
  const auto center = [&](std::size_t axis, std::size_t i) {
    return (static_cast<double>(i) + 0.5) / count(axis);
  };
  const double total = count(0) * count(1) * count(2);
  std::vector<Point> seeds = room_for(total);
  for (std::size_t k = 0; k < counts[2] && total > 0; ++k) {
    for (std::size_t j = 0; j < counts[1]; ++j) {
      for (std::size_t i = 0; i < counts[0]; ++i) {
        seeds.push_back(within(grid, {center(0, i), center(1, j), center(2, k)}));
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
  throw InputError(detail::failure("invalid_seeds",
                                   "the point {}, {} has two coordinates, but the field is not "
                                   "flat in x, y or z; give all three",
                                   first, second));
}

std::vector<Point> random_seeds(const Grid& grid, std::size_t count, std::uint64_t random_seed) {
  std::mt19937_64 engine(random_seed);
  std::vector<Point> seeds = room_for(static_cast<double>(count));
  while (seeds.size() < count) {
    seeds.push_back(within(grid, {draw(engine), draw(engine), draw(engine)}));
  }
  return seeds;
}

std::vector<Point> line_seeds(const Point& from, const Point& to, std::size_t count) {
  require_finite("line", {from, to});
  std::vector<Point> seeds = room_for(static_cast<double>(count));
  while (seeds.size() < count) seeds.push_back(between(from, to, seeds.size(), count));
  return seeds;
}

std::vector<Point> plane_seeds(const Point& corner, const Point& first, const Point& second,
                               const std::array<std::size_t, 2>& counts) {
  require_finite("plane", {corner, first, second});
  Point opposite{};
  for (std::size_t c = 0; c < 3; ++c) opposite[c] = first[c] + (second[c] - corner[c]);
  std::vector<Point> seeds =
      room_for(static_cast<double>(counts[0]) * static_cast<double>(counts[1]));
  for (std::size_t j = 0; j < counts[1] && counts[0] > 0; ++j) {
    const Point from = between(corner, second, j, counts[1]);
    const Point to = between(first, opposite, j, counts[1]);
    for (std::size_t i = 0; i < counts[0]; ++i) seeds.push_back(between(from, to, i, counts[0]));
  }
  return seeds;
}

std::vector<Point> sphere_seeds(const Grid& grid, const Point& center, double radius,
                                std::size_t count, std::uint64_t random_seed) {
  require_finite("sphere", {center});
  if (!(radius >= 0 && std::isfinite(radius))) {
    throw InputError(
        detail::failure("invalid_seeds", "radius is {}; it must be finite, and 0 or more", radius));
  }
  std::mt19937_64 engine(random_seed);
  const Transform place{grid.direction, center};
  std::vector<Point> seeds = room_for(static_cast<double>(count));
  while (seeds.size() < count) {
    Point p{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (grid.shape[axis] > 1) p[axis] = 2 * draw(engine) - 1;
    }
    if (p[0] * p[0] + p[1] * p[1] + p[2] * p[2] > 1) continue;
    seeds.push_back(place(Point{radius * p[0], radius * p[1], radius * p[2]}));
  }
  return seeds;
}

}  // namespace clabi
