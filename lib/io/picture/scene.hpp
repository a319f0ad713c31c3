#pragma once

// What a picture of lines shows, whatever its format.

#include "io/picture/camera.hpp"
#include "io/picture/page/colors.hpp"

namespace clabi::detail::picture {

/// One number at each point of the lines.
struct Coloring {
  /// It is 0 for an attribute that has no values.
  float at(std::size_t point) const;

  Attribute attribute{};
  /// A vector counts by its part along this, or else by its magnitude.
  std::optional<Point> direction{};
  ColorChoice choice{};
  /// A scalar is shown in multiples of this.
  float unit = 1;
};

struct Scene {
  /// The options must outlive this. Throws InputError for a background that cannot be drawn.
  Scene(const Streamlines& traced, const Box& asked, const Request& chosen);

  /// The first attribute has the colours that were asked for, unless the background has them.
  Coloring coloring(const Attribute& attribute, bool is_first) const;

  const Request& options;
  /// A map that goes round spans 360 degrees.
  Box domain;
  /// On a map they are wrapped.
  Streamlines lines;
  /// That of plane_of(), for a field that does not fill a grid.
  std::optional<Plane> section;
  /// The domain as the camera takes it.
  Box shown;
  Camera camera;
  /// The lines keep to this, if there is one.
  std::optional<Plane> plane;
};

}  // namespace clabi::detail::picture
