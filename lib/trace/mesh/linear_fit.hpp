#pragma once

// The value at a point from a plane fitted to values around it, as weights of those values.

#include <span>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi::detail {

struct LinearFit {
  std::vector<double> weights;
  /// This is below 1 for a point well among the others. It is far above for one that lies off them
  /// in a direction in which they do not spread, so that no slope is known there.
  double doubt = 0;
};

/// `offsets` lead from the point to the others. `cell` is the covariance of the corners of a cell
/// there, beside which a spread counts as too small. The offsets are overwritten.
void fit_linear(std::span<Point> offsets, const Matrix& cell, LinearFit& fit);

}  // namespace clabi::detail
