#pragma once

// The box around the lines, with its labelled axes.

#include "io/picture/camera.hpp"
#include "io/picture/page/ticks.hpp"

namespace clabi::detail::picture {

/// For an axis whose ends lie `run` apart on the page.
Ruler ruler_of(const Camera& camera, std::size_t axis, Spot run);

/// What lies behind the lines: the far faces, and the domain if lines leave it.
void draw_backdrop(Drawing& drawing, const Camera& camera, const Box& domain);
/// What lies in front of them: the near edges and the axes.
void draw_axes(Drawing& drawing, const Camera& camera);
/// These two go above and below all else. An empty title is left out.
void draw_title(Drawing& drawing, const std::string& title);
void draw_footnote(Drawing& drawing, const std::string& text);

}  // namespace clabi::detail::picture
