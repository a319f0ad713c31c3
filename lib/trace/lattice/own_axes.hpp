#pragma once

// A grid's own axes, and the algebra for going between them and the world's.

#include "clabi/field/grid.hpp"

namespace clabi::detail {

Transform inverse(const Transform& transform);
Matrix with_scaled_columns(Matrix m, const Point& factors);
double determinant(const Matrix& m);

/// The world directions in which the indices rise, as columns.
Matrix directions_of(const Grid& grid);

}  // namespace clabi::detail
