#pragma once

// The box around the lines, with its labelled axes.

#include "io/picture/camera.hpp"

namespace clabi::detail::picture {

/// What lies behind the lines: the far faces, and the domain if lines leave it.
void draw_backdrop(Drawing& drawing, const Camera& camera, const Box& domain);
/// What lies in front of them: the near edges and the axes.
void draw_axes(Drawing& drawing, const Camera& camera);

}  // namespace clabi::detail::picture
