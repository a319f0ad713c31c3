#pragma once

#include "io/picture/curves.hpp"
#include "io/picture/page/colors.hpp"
#include "io/picture/scenery/wall_image.hpp"

namespace clabi::detail::picture {

/// Draws the curves with arrowheads. In a volume they go from far to near, with their seeds.
void draw_curves(Drawing& drawing, const Curves& curves, const ColorScale& scale,
                 const Camera& camera, const WallImage& walls);

}  // namespace clabi::detail::picture
