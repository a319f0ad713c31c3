#include "io/picture/grid_values.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/matrix.hpp"

namespace clabi::detail::picture {

GridLocator::GridLocator(const Grid& grid)
    : grid_(grid), to_grid_(inverse({grid.direction, grid.origin})) {}

std::optional<Point> GridLocator::index_of(const Point& world) const {
  constexpr double slack = 1e-3;
  Point index = to_grid_(world);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(grid_.shape[axis] - 1);
    const double own = index_at(grid_, axis, index[axis]);
    if (!(own > -slack && own < last + slack)) return std::nullopt;
    index[axis] = std::clamp(own, 0.0, last);
  }
  return index;
}

double interpolated(const Point& index, const std::function<float(const GridIndex&)>& value_at) {
  double sum = 0;
  std::pair<double, double> nearest{0, NAN};
  for (unsigned corner = 0; corner < 8; ++corner) {
    GridIndex point{};
    double weight = 1;
    for (unsigned axis = 0; axis < 3 && weight > 0; ++axis) {
      const unsigned is_upper = corner >> axis & 1U;
      const double part = index[axis] - std::floor(index[axis]);
      point[axis] = static_cast<std::size_t>(index[axis]) + is_upper;
      weight *= is_upper != 0 ? part : 1 - part;
    }
    if (weight == 0) continue;
    const double value = value_at(point);
    sum += weight * value;
    if (weight > nearest.first) nearest = {weight, value};
  }
  return std::isfinite(sum) ? sum : nearest.second;
}

}  // namespace clabi::detail::picture
