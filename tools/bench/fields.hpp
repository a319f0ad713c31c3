#pragma once

// The benchmark's fields. Each is a cube with `size` points along an axis.

#include <cstddef>

#include "clabi/field/vector_field.hpp"

namespace clabi::tools {

/// Arnold, Beltrami and Childress's flow, two periods along each axis.
VectorField abc_field(std::size_t size);
/// The same flow on a rectilinear grid whose cells are ten times as wide in the middle as at the
/// walls.
VectorField stretched_abc_field(std::size_t size);
/// The same numbers on a whole globe or a spherical shell.
VectorField curved_abc_field(std::size_t size, Coordinates coordinates);
/// Random waves without divergence, with Kolmogorov's spectrum down to a wavelength of 4 cells.
VectorField turbulent_field(std::size_t size);
/// Circles about an axis near an edge of the box. About 1% of them are whole, and never end.
VectorField corner_eddy_field(std::size_t size);

}  // namespace clabi::tools
