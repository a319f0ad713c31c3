#include "io/fields/aligned_points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "io/fields/refusals.hpp"

namespace clabi::detail {
namespace {

using PointIndex = std::array<std::size_t, 3>;
/// The points along i, j and k from the first corner.
using Edges = std::array<std::vector<Point>, 3>;

/// Calls visit(index, component, number) for each number.
template <class Visit>
NumberSink for_each_coordinate(const PointIndex& shape, Visit visit) {
  return [shape, visit](std::size_t first, std::span<const double> numbers) {
    const std::size_t point = first / 3;
    PointIndex at{point % shape[0], point / shape[0] % shape[1], point / shape[0] / shape[1]};
    std::size_t component = first % 3;
    for (const double number : numbers) {
      visit(at, component, number);
      if (++component < 3) continue;
      component = 0;
      for (std::size_t axis = 0; axis < 3 && ++at[axis] == shape[axis]; ++axis) at[axis] = 0;
    }
  };
}

/// The pairing under which the edges run most nearly along their axes.
AxisSequence likeliest_axes(const Edges& edges) {
  AxisSequence axes{0, 1, 2};
  AxisSequence best = axes;
  double best_fit = -1;
  do {
    double fit = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point& from = edges[i].front();
      const Point& to = edges[i].back();
      const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      if (length > 0) fit += std::abs(to[axes[i]] - from[axes[i]]) / length;
    }
    if (fit > best_fit) std::tie(best, best_fit) = std::pair(axes, fit);
  } while (std::ranges::next_permutation(axes).found);
  return best;
}

/// Infinite with one point.
double smallest_cell(std::span<const double> coordinates) {
  double smallest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < coordinates.size(); ++i) {
    smallest = std::min(smallest, std::abs(coordinates[i] - coordinates[i - 1]));
  }
  return smallest;
}

Point slack_of(const std::array<std::vector<double>, 3>& coordinates) {
  Point slack{};
  std::ranges::transform(coordinates, slack.begin(), smallest_cell);
  const double cell = std::ranges::min(slack);
  for (std::size_t axis = 0; axis < 3; ++axis) slack[axis] = slack_along(coordinates[axis], cell);
  return slack;
}

}  // namespace

double slack_along(std::span<const double> coordinates, double other_cell) {
  const double cell = coordinates.size() > 1 ? smallest_cell(coordinates) : other_cell;
  const double largest = std::max(std::abs(coordinates.front()), std::abs(coordinates.back()));
  return std::max(1e-3 * cell, std::min(1e-5 * largest, 2e-2 * cell));
}

AxisSequence align_points(Grid& grid, const std::function<void(const NumberSink&)>& read_points) {
  const PointIndex shape = grid.shape;
  Edges edges;
  read_points(for_each_coordinate(shape, [&](const PointIndex& at, std::size_t c, double number) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (at[(i + 1) % 3] != 0 || at[(i + 2) % 3] != 0) continue;
      edges[i].resize(shape[i]);
      edges[i][at[i]][c] = number;
    }
  }));
  const AxisSequence axes = likeliest_axes(edges);
  std::array<std::vector<double>, 3> coordinates;
  PointIndex index_along{};
  for (std::size_t i = 0; i < 3; ++i) {
    index_along[axes[i]] = i;
    for (const Point& point : edges[i]) coordinates[axes[i]].push_back(point[axes[i]]);
  }
  const Point slack = slack_of(coordinates);
  read_points(for_each_coordinate(shape, [&](const PointIndex& at, std::size_t c, double number) {
    const double expected = coordinates[c][at[index_along[c]]];
    if (std::abs(number - expected) <= slack[c]) return;
    const std::string found =
        fmt::format("point ({}) has {} = {:g}", fmt::join(at, ", "), "xyz"[c], number);
    if (!std::isfinite(number)) throw InputError(found + "; it must be a finite number");
    throw InputError(curvilinear_grid(
        fmt::format("{}, where a grid along the axes would have {:g}", found, expected)));
  }));
  for (std::size_t axis = 0; axis < 3; ++axis) set_axis(grid, axis, std::move(coordinates[axis]));
  return axes;
}

}  // namespace clabi::detail
