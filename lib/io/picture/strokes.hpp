#pragma once

#include "io/picture/colors.hpp"
#include "io/picture/curves.hpp"

namespace clabi::detail::picture {

/// Draws the curves: with arrowheads in a plane, and otherwise from far to near.
void draw_curves(Drawing& drawing, const Curves& curves, const ColorScale& scale,
                 const Camera& camera);

}  // namespace clabi::detail::picture
