#include "trace/own_axes.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/storage.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

double cofactor(const Matrix& m, std::size_t r, std::size_t c) {
  return m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
         m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
}

VectorField turned(const VectorField& field, const Transform& turn) {
  const ScaledFloats& from = FieldAccess::data(field).components;
  const std::size_t count = sample_count(field.grid(), field.centering());
  ScaledFloats to{HostArray<float>(3 * count), from.unit};
  parallel_for(count, std::size_t{1} << 18U, [&](std::size_t begin, std::size_t end) {
    const auto in = from.values.span();
    const auto out = to.values.span();
    for (std::size_t i = 3 * begin; i < 3 * end; i += 3) {
      for (std::size_t r = 0; r < 3; ++r) {
        double sum = 0;
        double terms = 0;
        for (std::size_t c = 0; c < 3; ++c) {
          // A NaN in a component that is dropped must not spread to the others.
          const double term = turn.linear[r][c] != 0 ? turn.linear[r][c] * in[i + c] : 0;
          sum += term;
          terms += std::abs(term);
        }
        // What is left of terms that cancel is rounding, and would push a line off a face.
        out[i + r] = std::abs(sum) < 0x1p-23 * terms ? 0 : static_cast<float>(sum);
      }
    }
  });
  return FieldAccess::make(field.grid(), field.centering(), std::move(to));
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

AlignedField along_own_axes(const VectorField& field) {
  const Matrix directions = directions_of(field.grid());
  const FieldData& data = FieldAccess::data(field);
  const std::span<const float> xyz = data.components.values.span();
  Transform turn = inverse({directions});
  bool is_changed = directions != identity_matrix;
  double dropped = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (field.grid().shape[axis] > 1) continue;
    for (std::size_t i = 0; i + 2 < xyz.size(); i += 3) {
      const double across = turn(LocalPoint{xyz[i], xyz[i + 1], xyz[i + 2]})[axis];
      is_changed = is_changed || xyz[i + axis] != 0;
      if (std::isfinite(across)) dropped = std::max(dropped, std::abs(across));
    }
    turn.linear[axis] = {};
  }
  return {is_changed ? turned(field, turn) : field, dropped > 0 ? dropped / data.largest : 0};
}

}  // namespace clabi::detail
