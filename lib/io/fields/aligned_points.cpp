#include "io/fields/aligned_points.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "io/fields/refusals.hpp"

namespace clabi::detail {

std::vector<CoordinateLine> aligned_lines(std::span<const CoordinateArray> arrays,
                                          double tolerance) {
  GridFit fit = classify_coordinates(arrays, tolerance);
  if (fit.kind == GridKind::curvilinear) throw InputError(curvilinear_grid(fit.evidence));
  return std::move(fit.lines);
}

AxisSequence align_points(Grid& grid, const std::function<void(const NumberSink&)>& read_points) {
  const CoordinateArray points{
      {"x", "y", "z"}, {grid.shape.begin(), grid.shape.end()}, {0, 1, 2}, read_points};
  std::vector<CoordinateLine> lines = aligned_lines({&points, 1});
  AxisSequence axes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CoordinateLine& line = lines[axis];
    // A constant takes an index that is left over. If that has several points, set_axis refuses it.
    std::size_t index = line.index.value_or(0);
    while (!line.index &&
           std::ranges::count(lines, std::optional(index), &CoordinateLine::index) > 0)
      ++index;
    line.index = index;
    line.values.resize(points.shape[index], line.values.front());
    axes[index] = axis;
    set_axis(grid, axis, std::move(line.values));
  }
  return axes;
}

}  // namespace clabi::detail
