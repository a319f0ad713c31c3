#pragma once

// A field seen along the axes of its own grid.

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

Transform inverse(const Transform& transform);
Matrix with_scaled_columns(Matrix m, const Point& factors);
double determinant(const Matrix& m);

/// The world directions in which the indices rise, as columns.
Matrix directions_of(const Grid& grid);

struct AlignedField {
  /// Its components lie along the grid's axes, and are 0 across a plane grid.
  VectorField field;
  /// The largest of the components that became 0, as a part of the largest of all.
  double dropped = 0;
};

/// Shares the values if they need no change.
AlignedField along_own_axes(const VectorField& field);

}  // namespace clabi::detail
