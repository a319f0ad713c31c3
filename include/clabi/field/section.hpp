#pragma once

namespace clabi {

/// A plane at one x, y or z, or the half-plane at one azimuth about the z axis, in radians.
struct Section {
  enum Axis { x, y, z, phi };

  Axis axis = phi;
  double at = 0;
};

}  // namespace clabi
