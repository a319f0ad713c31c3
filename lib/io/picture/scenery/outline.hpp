#pragma once

// The edges that show the shape of a mesh or of a slice.

#include "io/picture/scene.hpp"

namespace clabi::detail::picture {

using Span = std::array<Point, 2>;

/// The spans lie in the world, within the domain.
struct Outline {
  /// That of a plane or a surface.
  std::vector<Span> rim;
  /// Those of a surface or of a volume's boundary.
  std::vector<Span> creases;
};

/// With `to_page`, the creases include the silhouette.
Outline outline_of(const Scene& scene, const Transform* to_page);

}  // namespace clabi::detail::picture
