#pragma once

#include "clabi/field/geometry.hpp"

namespace clabi::detail {

double determinant(const Matrix& m);

/// A grid's direction matrix needs this too: one from a text file is rounded too roughly for its
/// transpose to serve.
Transform inverse(const Transform& transform);

}  // namespace clabi::detail
