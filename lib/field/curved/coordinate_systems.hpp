#pragma once

// Longitude and latitude, and spherical and cylindrical coordinates, on the host.

#include <numbers>
#include <optional>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Says whether seeds and points are x, y and z, though the grid is not.
constexpr bool is_polar(Coordinates coordinates) {
  return coordinates == Coordinates::spherical || coordinates == Coordinates::cylindrical;
}

/// Gives the axis that goes round.
constexpr std::size_t azimuth_axis(Coordinates coordinates) {
  return coordinates == Coordinates::lonlat ? 0 : coordinates == Coordinates::cylindrical ? 1 : 2;
}

/// Gives the axis whose ends may be poles.
constexpr std::size_t polar_axis(Coordinates coordinates) {
  return coordinates == Coordinates::cylindrical ? 0 : 1;
}

constexpr double full_turn(Coordinates coordinates) {
  return coordinates == Coordinates::lonlat ? 360 : 2 * std::numbers::pi;
}

/// Longitude and latitude give a point of the sphere on which a degree of arc is 1 long.
Point to_cartesian(Coordinates coordinates, const Point& p);
/// The azimuth of the result is within half a turn of 0.
Point from_cartesian(Coordinates coordinates, const Point& xyz);
/// Gives the unit vectors of the three axes at a point, as rows. Those of `lonlat` are east, north
/// and up.
Matrix basis_at(Coordinates coordinates, const Point& p);

/// Gives the angle that means the same as `angle` and is nearest to `near`.
double nearest_turn(double angle, double near, double turn);

/// Says how many cells of a grid's values make a whole turn, if they do.
std::optional<std::size_t> cells_in_turn(const Grid& grid, Centering centering,
                                         Coordinates coordinates);

/// As VectorField::bounds, for a grid in any coordinates.
Box bounds_in(Coordinates coordinates, const Grid& grid);

/// As VectorField::in_coordinates, but vectors on a globe are known to be in metres a second, so
/// that durations and lengths may have units.
VectorField in_si_coordinates(const VectorField& field, Coordinates coordinates, double radius);

/// Gives the degrees that a speed of 1 covers in a unit of time, or 1 if lengths are not degrees.
double pace_of(const VectorField& field);

}  // namespace clabi::detail
