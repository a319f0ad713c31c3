#pragma once

#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// As Geometry::roughness, for a uniform grid.
double roughness_of(const LocalFrame& frame, double enough);

}  // namespace clabi::detail
