#pragma once

// The surfaces that bound the flow in a volume, or that it runs along.

#include "io/picture/scene.hpp"

namespace clabi::detail::picture {

struct Walls {
  /// They lie in the world. Seen from the flow, their corners run anticlockwise.
  std::vector<std::array<Point, 3>> triangles;
  /// They are a curved surface that holds the lines, and is seen from both sides.
  bool is_surface = false;
  /// They are faces of a grid's cells, and have no outline.
  bool are_steps = false;
};

/// Gives a mesh's boundary or its curved surface, or the faces of a grid that border on masked
/// vectors or have only zeros. It leaves out what lies in the faces of the field's box. A plane has
/// none.
Walls walls_of(const Scene& scene);

}  // namespace clabi::detail::picture
