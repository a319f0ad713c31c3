#include "trace/lattice/own_axes.hpp"

#include "field/axes.hpp"

namespace clabi::detail {

Matrix with_scaled_columns(Matrix m, const Point& factors) {
  for (Point& row : m) {
    for (std::size_t c = 0; c < 3; ++c) row[c] *= factors[c];
  }
  return m;
}

Matrix directions_of(const Grid& grid) {
  Point signs{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool falls =
        grid.shape[axis] > 1 && distance_at(grid, axis, 1) < distance_at(grid, axis, 0);
    signs[axis] = falls ? -1 : 1;
  }
  return with_scaled_columns(grid.direction, signs);
}

}  // namespace clabi::detail
