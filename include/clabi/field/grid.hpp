#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi {

/// Point (i, j, k) lies at origin + direction * (i, j, k) * spacing, as in a VTK image. An axis
/// with `coordinates` is rectilinear.
struct Grid {
  /// Points along each axis. With one point on an axis the grid is a plane.
  std::array<std::size_t, 3> shape{1, 1, 1};
  Point origin{0, 0, 0};
  /// Negative for an axis that descends.
  Point spacing{1, 1, 1};
  /// Its columns are the grid's axes in the world, at right angles to each other.
  Matrix direction = identity_matrix;
  /// Where given, they replace index * spacing: one for each point, all rising or all falling.
  std::array<std::vector<double>, 3> coordinates{};

  /// The world position of an index, which need not be whole.
  Point position(const Point& index) const;
  /// The least box around the grid.
  Box bounds() const;
};

}  // namespace clabi
