#pragma once

// A grid's own axes, and the algebra for going between them and the world's.

#include "clabi/field/grid.hpp"
#include "field/matrix.hpp"

namespace clabi::detail {

Matrix with_scaled_columns(Matrix m, const Point& factors);

/// The world directions in which the indices rise, as columns.
Matrix directions_of(const Grid& grid);

}  // namespace clabi::detail
