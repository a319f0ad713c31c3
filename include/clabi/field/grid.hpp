#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi {

/// A uniform or rectilinear grid. Point (i, j, k) lies at origin + direction * (i, j, k) * spacing,
/// as in a VTK image. An axis with `coordinates` is rectilinear.
struct Grid {
  /// The number of points along each axis. With one point on an axis, the grid is a plane.
  std::array<std::size_t, 3> shape{1, 1, 1};
  Point origin{0, 0, 0};
  /// The distance between points. It is negative for an axis that descends.
  Point spacing{1, 1, 1};
  /// The columns are the grid's axes in the world, and must be at right angles to each other.
  Matrix direction = identity_matrix;
  /// Where an axis has these, they replace index * spacing. Give one for each point, either all
  /// rising or all falling.
  std::array<std::vector<double>, 3> coordinates{};

  /// The world position of an index, which need not be whole.
  Point position(const Point& index) const;
  /// The smallest box that contains the grid.
  Box bounds() const;
};

}  // namespace clabi
