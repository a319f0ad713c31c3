#pragma once

// Lays arrays of coordinates, whose indices have no names, on the lattice of an array of values.

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/coordinates.hpp"

namespace clabi::detail {

/// An array of one coordinate for each of x, y and z that has any. Each may lack some of the
/// lattice's indices, as a list of heights does beside x and y of a plane.
using AxisArrays = std::array<std::optional<CoordinateArray>, 3>;

/// Whether the arrays give the points, or the corners of the cells, of values of this shape.
bool fits_curvilinear(const AxisArrays& arrays, const std::vector<std::size_t>& shape);

/// Sets the source's mesh from arrays that fit, and returns where on it the values are. The mesh's
/// first index is the last of `shape`. It warns if the arrays could lie along other indices too.
Centering set_curvilinear_mesh(FieldSource& source, const AxisArrays& arrays,
                               const std::vector<std::size_t>& shape,
                               std::optional<AxisOrder> order);

}  // namespace clabi::detail
