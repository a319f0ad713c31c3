#include "io/picture/scenery/grid_values.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/matrix.hpp"

namespace clabi::detail::picture {

GridLocator::GridLocator(const Grid& grid)
    : grid_(grid), to_grid_(inverse({grid.direction, grid.origin})) {}

Point GridLocator::index_of(const Point& world) const {
  Point index = to_grid_(world);
  for (std::size_t axis = 0; axis < 3; ++axis) index[axis] = index_at(grid_, axis, index[axis]);
  return index;
}

bool GridLocator::holds(const Point& index) const {
  constexpr double slack = 1e-3;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(grid_.shape[axis] - 1);
    if (!(index[axis] > -slack && index[axis] < last + slack)) return false;
  }
  return true;
}

Point GridLocator::among_values(Point index, Centering centering) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (centering == Centering::cells && grid_.shape[axis] > 1) index[axis] -= 0.5;
  }
  return index;
}

float interpolated(std::span<const float> values, const Region& region, const Point& index) {
  const std::array<std::size_t, 3> strides{1, region.count[0], region.count[0] * region.count[1]};
  std::size_t first = 0;
  Point parts{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double own =
        std::fmin(std::fmax(index[axis] - static_cast<double>(region.first[axis]), 0),
                  static_cast<double>(region.count[axis] - 1));
    first += static_cast<std::size_t>(own) * strides[axis];
    parts[axis] = own - std::floor(own);
  }
  double sum = 0;
  std::pair<double, float> nearest{0, NAN};
  for (unsigned corner = 0; corner < 8; ++corner) {
    std::size_t at = first;
    double weight = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const bool is_upper = (corner >> axis & 1U) != 0;
      if (is_upper) at += strides[axis];
      weight *= is_upper ? parts[axis] : 1 - parts[axis];
    }
    if (weight == 0) continue;
    sum += weight * values[at];
    if (weight > nearest.first) nearest = {weight, values[at]};
  }
  return std::isfinite(sum) ? static_cast<float>(sum) : nearest.second;
}

}  // namespace clabi::detail::picture
