#pragma once

#include <memory>

#include "io/coordinates/polar_axes.hpp"

namespace clabi::detail {

/// Gives the same arrays on the polar grid. It copies none of their numbers.
std::unique_ptr<FieldSource> on_polar_axes(std::unique_ptr<FieldSource> source,
                                           const PolarAxes& axes);

}  // namespace clabi::detail
