#pragma once

// Puts components on the polar axes, and turns them to or from x, y and z.

#include "io/coordinates/polar_axes.hpp"

namespace clabi::detail {

/// Makes the source give the `chosen` components in the order of the polar axes, by their marks
/// or else by their order. Throws InputError for marks that the system does not have.
void place_polar_components(FieldSource& source, const std::vector<std::size_t>& chosen,
                            const ComponentMarks& marks, const PolarAxes& axes);

/// Makes the source give components in the order x, y, z, whatever its grid's shape.
void place_cartesian_components(FieldSource& source, const ComponentMarks& marks);

/// Turns the Cartesian vectors on a polar grid into its own components.
VectorField turned_onto_polar_axes(const VectorField& field, Coordinates system);
/// Turns the polar vectors at Cartesian points into x, y and z.
VectorField turned_into_cartesian(const VectorField& field, Coordinates system);

}  // namespace clabi::detail
