#include "field/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

double mean_spacing(std::span<const double> coordinates) {
  const auto cells = static_cast<double>(coordinates.size() - 1);
  return cells > 0 ? (coordinates.back() - coordinates.front()) / cells : 1;
}

}  // namespace

double distance_at(const Grid& grid, std::size_t axis, double index) {
  const std::vector<double>& points = grid.coordinates[axis];
  // Files give a plane any spacing across it, even none.
  if (points.empty()) return index == 0 ? 0 : index * grid.spacing[axis];
  if (points.size() == 1) return points.front();
  const double cell =
      std::fmin(std::fmax(std::floor(index), 0), static_cast<double>(points.size() - 2));
  const auto i = static_cast<std::size_t>(cell);
  return std::lerp(points[i], points[i + 1], index - cell);
}

double index_at(const Grid& grid, std::size_t axis, double distance) {
  const std::vector<double>& points = grid.coordinates[axis];
  if (grid.shape[axis] == 1) return 0;
  if (points.empty()) return distance / grid.spacing[axis];
  const auto end =
      points.front() < points.back()
          ? std::upper_bound(points.begin() + 1, points.end() - 1, distance)
          : std::upper_bound(points.begin() + 1, points.end() - 1, distance, std::greater());
  return static_cast<double>(end - 1 - points.begin()) + (distance - end[-1]) / (end[0] - end[-1]);
}

bool is_evenly_spaced(std::span<const double> coordinates) {
  const double spacing = mean_spacing(coordinates);
  const double largest = std::max(std::abs(coordinates.front()), std::abs(coordinates.back()));
  const double slack = std::min(0x1p-22 * largest, 1e-3 * std::abs(spacing));
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const double even = coordinates.front() + static_cast<double>(i) * spacing;
    if (std::abs(coordinates[i] - even) > slack) return false;
  }
  return true;
}

void set_axis(Grid& grid, std::size_t axis, std::vector<double> coordinates) {
  check_coordinates(coordinates, axis, std::max<std::size_t>(coordinates.size(), 1));
  const double first = coordinates.front();
  grid.shape[axis] = coordinates.size();
  grid.origin[axis] = first;
  grid.spacing[axis] = mean_spacing(coordinates);
  if (is_evenly_spaced(coordinates)) coordinates.clear();
  for (double& coordinate : coordinates) coordinate -= first;
  grid.coordinates[axis] = std::move(coordinates);
}

void check_coordinates(std::span<const double> coordinates, std::size_t axis, std::size_t count) {
  const char name = "xyz"[axis];
  if (coordinates.size() != count) {
    throw InputError(
        failure("invalid_coordinates",
                "the grid has {} points along {} but {} coordinates; give one for each", count,
                name, coordinates.size()));
  }
  const bool rises = count < 2 || coordinates[0] < coordinates[1];
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isfinite(coordinates[i] - coordinates[0])) {
      throw InputError(failure("invalid_coordinates",
                               "{} coordinate {} is {}; it must be a finite number", name, i,
                               coordinates[i]));
    }
    if (i > 0 &&
        !(rises ? coordinates[i - 1] < coordinates[i] : coordinates[i - 1] > coordinates[i])) {
      throw InputError(failure("invalid_coordinates",
                               "{} coordinates {} and {} are {} and {}; an axis must rise or fall "
                               "throughout, so sort it and drop repeats",
                               name, i - 1, i, coordinates[i - 1], coordinates[i]));
    }
  }
}

}  // namespace clabi::detail
