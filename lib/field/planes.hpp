#pragma once

// The planes that lines keep to: slices, flat grids and meshes, and meshes that are one cell thick.

#include <optional>

#include "clabi/field/vector_field.hpp"
#include "clabi/message.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::detail {

/// These take a plane whose normal has a length of 1.
inline double height_above(const Plane& plane, const Point& p) {
  using namespace point_arithmetic;
  return dot(plane.normal, p - plane.point);
}
Point onto_plane(const Plane& plane, const Point& p);
/// Gives the axis that is nearest to the normal.
std::size_t nearest_axis(const Plane& plane);
/// Says whether the plane lies at one x, y or z.
bool is_aligned(const Plane& plane);
/// The columns are two directions in the plane, which are as near as may be to two of the world's
/// axes in their order, and the normal.
Matrix axes_of(const Plane& plane);

/// Rounding may leave a point of the box this far from a plane that it is meant to be in.
double plane_tolerance(const Plane& plane, const Box& box);

/// The corners have the codes i + 2 j + 4 k.
std::array<Point, 8> corners_of(const Grid& grid);

/// Gives the plane of a slice or of a flat mesh, or the middle of a mesh that is one cell thick.
std::optional<Plane> plane_of(const VectorField& field);

/// Gives a note if the field is a slice, and some of the seeds are not in its plane.
std::optional<Message> about_moved_seeds(const VectorField& field, std::span<const Point> seeds);

/// Throws InputError unless the plane meets the field's volume, or holds its surface.
void check_slice(const VectorField& field, const Plane& plane);

}  // namespace clabi::detail
