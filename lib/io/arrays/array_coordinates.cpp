#include "io/arrays/array_coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/fields/refusals.hpp"
#include "io/tables/column_roles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Well above any real axis, and yet little memory.
constexpr std::size_t longest_axis = std::size_t{1} << 24U;

/// Makes x, y and z of one array of points.
void split_points(std::vector<StoredArray>& arrays) {
  const auto found = std::ranges::find_if(arrays, [](const StoredArray& array) {
    return array.rank() >= 2 &&
           is_one_of(name_key(array.name), {"points", "coords", "coordinates", "positions",
                                            "position", "pos", "xyz", "xy", "grid"});
  });
  if (found == arrays.end()) return;
  const StoredArray points = *found;
  const bool is_last = points.shape.back() <= 3 && (points.shape.front() != points.rank() - 1 ||
                                                    points.shape.back() == points.rank() - 1);
  const std::size_t index = is_last ? points.rank() - 1 : 0;
  if (points.shape[index] < 2 || points.shape[index] > 3) return;
  arrays.erase(found);
  for (std::size_t axis = 0; axis < points.shape[index]; ++axis) {
    arrays.emplace_back(points.slice(index, axis)).name = {"xyz"[axis]};
  }
}

std::optional<std::size_t> axis_of(const StoredArray& array) {
  return coordinate_axis(column_of(array.name).name);
}

std::vector<double> edge_along(StoredArray array, std::size_t index) {
  for (std::size_t i = array.rank(); i-- > 0;) {
    if (i != index) array = array.slice(i, 0);
  }
  if (array.size() > longest_axis) {
    throw InputError(fmt::format("{} has {} points along an axis, and the limit is {}",
                                 quote(array.name), array.size(), longest_axis));
  }
  return numbers_of(array);
}

double width_of(const std::vector<double>& values) {
  return std::abs(values.back() - values.front());
}

AxisPoints widest_edge(const StoredArray& array) {
  AxisPoints widest{edge_along(array, 0), array.rank() > 1 ? array.rank() : 0};
  for (std::size_t i = 1; i < array.rank(); ++i) {
    std::vector<double> edge = edge_along(array, i);
    if (width_of(edge) > width_of(widest.values)) widest = {std::move(edge), array.rank(), i};
  }
  return widest;
}

double cell_of(const AxisPoints& axis) {
  double smallest = HUGE_VAL;
  for (std::size_t i = 1; i < axis.values.size(); ++i) {
    smallest = std::min(smallest, std::abs(axis.values[i] - axis.values[i - 1]));
  }
  return smallest;
}

void check_mesh(const StoredArray& array, const AxisPoints& axis, double slack) {
  // How many numbers in a row share a place along the axis.
  std::size_t repeats = 1;
  for (const std::size_t i : array.by_speed()) {
    if (i == axis.mesh_index) break;
    repeats *= array.shape[i];
  }
  NumberCursor cursor(array);
  std::vector<double> run;
  for (std::size_t first = 0, total = array.size(); first < total; first += run.size()) {
    run.resize(std::min<std::size_t>(4096, total - first));
    cursor.read(run);
    for (std::size_t i = 0; i < run.size(); ++i) {
      const double expected = axis.values[(first + i) / repeats % axis.values.size()];
      if (std::abs(run[i] - expected) <= slack) continue;
      throw InputError(
          curvilinear_grid(fmt::format("{} has {:g} where a grid along the axes would have {:g}",
                                       quote(array.name), run[i], expected)));
    }
  }
}

}  // namespace

CoordinateArrays take_coordinates(std::vector<StoredArray>& arrays) {
  if (std::ranges::count_if(arrays, [](const auto& array) { return axis_of(array).has_value(); }) <
      2) {
    split_points(arrays);
  }
  // Both x and its mesh X may have been saved, and a number x0 beside them.
  const auto merit = [](const StoredArray& array) {
    return array.rank() == 1 ? 2 : array.rank() > 1;
  };
  std::array<int, 3> best{};
  for (const StoredArray& array : arrays) {
    if (const auto axis = axis_of(array)) best[*axis] = std::max(best[*axis], merit(array));
  }
  std::vector<Column> names;
  for (const StoredArray& array : arrays) {
    const auto axis = axis_of(array);
    names.push_back(
        column_of((axis ? merit(array) == best[*axis] : array.rank() > 0) ? array.name : ""));
  }
  named_coordinates(names);
  const AxisColumns found = find_coordinates(names);
  CoordinateArrays coordinates;
  std::vector<StoredArray> rest;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const auto axis =
        static_cast<std::size_t>(std::ranges::find(found, std::optional(i)) - found.begin());
    if (axis < 3) {
      coordinates[axis] = std::move(arrays[i]);
    } else if (!axis_of(arrays[i])) {
      rest.push_back(std::move(arrays[i]));
    }
  }
  arrays = std::move(rest);
  return coordinates;
}

std::array<AxisPoints, 3> axis_points(const CoordinateArrays& coordinates) {
  std::array<AxisPoints, 3> axes;
  double extent = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!coordinates[axis]) continue;
    axes[axis] = widest_edge(*coordinates[axis]);
    extent = std::max(extent, width_of(axes[axis].values));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    AxisPoints& points = axes[axis];
    if (points.mesh_rank == 0) continue;
    const StoredArray& mesh = *coordinates[axis];
    if (points.values.size() == mesh.size()) {
      // A row or a column, whose direction says nothing.
      points.mesh_rank = 0;
    } else if (width_of(points.values) <= 1e-12 * extent) {
      points = {{points.values.front()}};
      check_mesh(mesh, points, 1e-9 * extent);
    } else {
      check_mesh(mesh, points, 1e-2 * cell_of(points));
    }
  }
  return axes;
}

}  // namespace clabi::detail
