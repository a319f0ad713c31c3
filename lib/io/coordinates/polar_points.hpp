#pragma once

// Finds the polar grid whose points a file has written as x, y and z.

#include <optional>

#include "io/coordinates/polar_axes.hpp"

namespace clabi::detail {

/// Gives nothing unless the mesh is one structured block, with an index along each polar axis.
/// With `y_is_polar`, the mesh is a plane of x and y that stands for that of x and z.
std::optional<PolarAxes> polar_lattice_of(const Mesh& mesh, Coordinates system,
                                          bool y_is_polar = false);

}  // namespace clabi::detail
