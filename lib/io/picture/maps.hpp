#pragma once

// Longitudes, which go round.

#include "clabi/field/streamlines.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi::detail::picture {

/// Says whether the longitudes leave no more than one cell of the circle free.
bool goes_round(const Box& domain, const Grid* grid);

/// Gives the lines within 180 degrees of the domain's middle. They are broken where they cross the
/// seam, and where they jump across a pole. A part that lacks the seed has a seed_place past its
/// end.
Streamlines wrapped_lines(const Streamlines& lines, const Box& domain);

}  // namespace clabi::detail::picture
