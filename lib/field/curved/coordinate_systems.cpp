#include "field/curved/coordinate_systems.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/point_arithmetic.hpp"
#include "field/storage.hpp"

namespace clabi::detail {

Point to_cartesian(Coordinates coordinates, const Point& p) {
  using namespace point_arithmetic;
  const Matrix basis = basis_at(coordinates, p);
  switch (coordinates) {
    case Coordinates::lonlat: return degrees_per_radian * basis[2];
    case Coordinates::spherical: return p[0] * basis[0];
    case Coordinates::cylindrical: return p[0] * basis[0] + p[2] * basis[2];
    default: return p;
  }
}

Point from_cartesian(Coordinates coordinates, const Point& xyz) {
  const auto [x, y, z] = xyz;
  const double across = std::hypot(x, y);
  const double azimuth = std::atan2(y, x);
  switch (coordinates) {
    case Coordinates::lonlat:
      return {degrees_per_radian * azimuth, degrees_per_radian * std::atan2(z, across), 0};
    case Coordinates::spherical: return {std::hypot(across, z), std::atan2(across, z), azimuth};
    case Coordinates::cylindrical: return {across, azimuth, z};
    default: return xyz;
  }
}

Matrix basis_at(Coordinates coordinates, const Point& p) {
  if (coordinates == Coordinates::cartesian) return identity_matrix;
  const bool is_lonlat = coordinates == Coordinates::lonlat;
  const double azimuth = p[azimuth_axis(coordinates)] / (is_lonlat ? degrees_per_radian : 1);
  const double c = std::cos(azimuth);
  const double s = std::sin(azimuth);
  const Point east{-s, c, 0};
  if (coordinates == Coordinates::cylindrical) return {{{c, s, 0}, east, {0, 0, 1}}};
  const double across = is_lonlat ? std::cos(p[1] / degrees_per_radian) : std::sin(p[1]);
  const double z = is_lonlat ? std::sin(p[1] / degrees_per_radian) : std::cos(p[1]);
  const Point up{across * c, across * s, z};
  if (is_lonlat) return {{east, {-z * c, -z * s, across}, up}};
  return {{up, {z * c, z * s, -across}, east}};
}

double nearest_turn(double angle, double near, double turn) {
  return angle - turn * std::round((angle - near) / turn);
}

std::optional<std::size_t> cells_in_turn(const Grid& grid, Centering centering,
                                         Coordinates coordinates) {
  const std::size_t axis = azimuth_axis(coordinates);
  const std::size_t points = grid.shape[axis];
  if (coordinates == Coordinates::cartesian || points < 3) return std::nullopt;
  const auto from_first = [&](std::size_t i) {
    return std::abs(distance_at(grid, axis, static_cast<double>(i)) - distance_at(grid, axis, 0));
  };
  const double turn = full_turn(coordinates);
  const double width = std::max(from_first(1), from_first(points - 1) - from_first(points - 2));
  // The first column may come again, and so may a few after it.
  for (std::size_t i = points - 1; from_first(i) > turn - 0.02 * width; --i) {
    if (from_first(i) < turn + 0.02 * width) return i;
  }
  const double gap = turn - from_first(points - 1);
  const bool closes = centering == Centering::points && gap > 0 && gap < 1.5 * width;
  return closes ? std::optional(points) : std::nullopt;
}

Box bounds_in(Coordinates coordinates, const Grid& grid) {
  Box own = grid.bounds();
  const std::size_t azimuth = azimuth_axis(coordinates);
  if (cells_in_turn(grid, Centering::points, coordinates))
    own.max[azimuth] = own.min[azimuth] + full_turn(coordinates);
  if (!is_polar(coordinates)) return own;
  // A coordinate is greatest at the ends of the axes, or where an angle is a right one.
  std::array<std::vector<double>, 3> places;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    places[axis] = {own.min[axis], own.max[axis]};
    constexpr double right = std::numbers::pi / 2;
    for (int i = 0; i < 4 && axis > 0 && axis <= azimuth; ++i) {
      const double angle = right * (std::ceil(own.min[axis] / right) + i);
      if (angle < own.max[axis]) places[axis].push_back(angle);
    }
  }
  Box box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  const auto [n0, n1, n2] = std::array{places[0].size(), places[1].size(), places[2].size()};
  for (std::size_t i = 0; i < n0 * n1 * n2; ++i) {
    const Point p{places[0][i % n0], places[1][i / n0 % n1], places[2][i / n0 / n1]};
    const Point xyz = to_cartesian(coordinates, p);
    for (std::size_t c = 0; c < 3; ++c) {
      // A file's right angle may be a float, and a plane grid must stay flat.
      const double x = std::abs(xyz[c]) < 2e-7 * p[0] ? 0 : xyz[c];
      box.min[c] = std::min(box.min[c], x);
      box.max[c] = std::max(box.max[c], x);
    }
  }
  return box;
}

double pace_of(const VectorField& field) {
  const FieldData& data = FieldAccess::data(field);
  return data.coordinate_system == Coordinates::lonlat ? degrees_per_radian / data.radius : 1;
}

}  // namespace clabi::detail
