#pragma once

#include "clabi/field/vector_field.hpp"

namespace clabi::detail::picture {

/// Gives a spherical or cylindrical field as a curvilinear one in x, y and z, whose outline, walls
/// and backgrounds can be drawn. A volume is thinned out, since only its shape is seen.
VectorField as_cartesian_mesh(const VectorField& field);

}  // namespace clabi::detail::picture
