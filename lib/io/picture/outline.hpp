#pragma once

// The edges that show the shape of a mesh or of a slice.

#include "io/picture/camera.hpp"

namespace clabi::detail::picture {

/// Draws what lies within `domain` of the rim of a plane or a surface, and of the creases and the
/// silhouette of a surface or of a volume's boundary. `plane` is that of plane_of().
void draw_outline(Drawing& drawing, const Camera& camera, const VectorField& field,
                  const std::optional<Plane>& plane, const Box& domain);

}  // namespace clabi::detail::picture
