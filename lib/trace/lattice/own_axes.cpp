#include "trace/lattice/own_axes.hpp"

#include <cmath>

#include "field/axes.hpp"

namespace clabi::detail {
namespace {

double cofactor(const Matrix& m, std::size_t r, std::size_t c) {
  return m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
         m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
}

}  // namespace

double determinant(const Matrix& m) {
  return m[0][0] * cofactor(m, 0, 0) + m[0][1] * cofactor(m, 0, 1) + m[0][2] * cofactor(m, 0, 2);
}

Transform inverse(const Transform& transform) {
  // Unit columns keep the determinant in range whatever the grid's units.
  Matrix m = transform.linear;
  Point norms{};
  for (std::size_t c = 0; c < 3; ++c) {
    norms[c] = std::hypot(m[0][c], m[1][c], m[2][c]);
    for (Point& row : m) row[c] /= norms[c];
  }
  Transform result;
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c)
      result.linear[r][c] = cofactor(m, c, r) / determinant(m) / norms[r];
  }
  const Point shift = result(transform.translation);
  result.translation = {-shift[0], -shift[1], -shift[2]};
  return result;
}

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
