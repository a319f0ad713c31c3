#include "io/arrays/array_coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/coordinates/axis_names.hpp"
#include "io/fields/refusals.hpp"
#include "io/tables/column_roles.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Well above any real axis, and yet little memory.
constexpr std::size_t longest_axis = std::size_t{1} << 24U;

/// Makes x, y and z of one array of points.
void split_points(std::vector<StoredArray>& arrays) {
  const auto found = std::ranges::find_if(arrays, [](const StoredArray& array) {
    return array.rank() >= 2 && names_points(array.name);
  });
  if (found == arrays.end()) return;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the original is erased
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

/// Lists of coordinates count before those for every point, which may be a density or a potential.
std::optional<AxisColumns> polar_arrays(const std::vector<StoredArray>& arrays,
                                        const AxisColumns& cartesian) {
  const bool is_map = cartesian[0] && is_geographic(column_of(arrays[*cartesian[0]].name).name);
  if (present_columns(cartesian).size() > (is_map ? 2 : 1)) return std::nullopt;
  for (const bool takes_lists : {true, false}) {
    std::vector<std::string> names;
    for (const StoredArray& array : arrays) {
      const bool counts = takes_lists ? array.rank() == 1 : array.rank() > 0 && !is_map;
      names.push_back(counts ? column_of(array.name).name : "");
    }
    if (const auto found = polar_axes_among(names)) return found;
  }
  return std::nullopt;
}

}  // namespace

CoordinateArray as_coordinates(const StoredArray& array) {
  for (const std::size_t size : array.shape) {
    if (size <= longest_axis) continue;
    throw InputError(failure("invalid_coordinates",
                             "{} has {} points along an axis, and the limit is {}",
                             quote(array.name), size, longest_axis));
  }
  return {{quote(array.name)}, array.shape, array.by_speed(), [array](const NumberSink& sink) {
            NumberCursor cursor(array);
            std::vector<double> run;
            for (std::size_t first = 0; first < array.size(); first += run.size()) {
              run.resize(std::min<std::size_t>(4096, array.size() - first));
              cursor.read(run);
              sink(first, run);
            }
            cursor.finish();
          }};
}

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
  const AxisColumns cartesian = find_coordinates(names);
  const AxisColumns found = polar_arrays(arrays, cartesian).value_or(cartesian);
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

std::optional<std::array<AxisPoints, 3>> axis_points(const CoordinateArrays& coordinates) {
  // Measured positions are often saved this way, so they may stray further than a solver's.
  constexpr double tolerance = 1e-2;
  std::vector<CoordinateArray> given;
  for (const auto& array : coordinates) {
    if (array && array->rank() > 0) given.push_back(as_coordinates(*array));
  }
  GridFit fit = classify_coordinates(given, tolerance);
  if (fit.kind == GridKind::curvilinear) {
    const auto is_in_degrees = [](const std::optional<StoredArray>& array) {
      return array && is_geographic(column_of(array->name).name);
    };
    if (std::ranges::any_of(coordinates, is_in_degrees))
      throw InputError(curvilinear_grid(fit.evidence));
    return std::nullopt;
  }
  auto next = fit.lines.begin();
  std::array<AxisPoints, 3> axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<StoredArray>& array = coordinates[axis];
    if (!array) continue;
    CoordinateLine line =
        array->rank() > 0 ? std::move(*next++) : CoordinateLine{{}, numbers_of(*array)};
    // The direction of a single row or column says nothing of the order of the axes.
    const bool is_mesh = line.index && line.values.size() < array->size();
    axes[axis] = {std::move(line.values), is_mesh ? array->rank() : 0, line.index.value_or(0)};
  }
  return axes;
}

}  // namespace clabi::detail
