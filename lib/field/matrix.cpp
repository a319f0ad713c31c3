#include "field/matrix.hpp"

#include <cmath>
#include <cstddef>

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

}  // namespace clabi::detail
