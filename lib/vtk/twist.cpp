#include "vtk/twist.hpp"

#include "vtk/arrays.hpp"

namespace clabi::detail::filter {
namespace {

Point tangent_at(std::span<const Station> stations, std::size_t i) {
  return unit(stations[std::min(i + 1, stations.size() - 1)].position -
              stations[i > 0 ? i - 1 : 0].position);
}

Point any_normal_to(const Point& tangent) {
  const std::size_t axis = std::abs(tangent[0]) > 1e-3 ? 0 : std::abs(tangent[1]) > 1e-3 ? 1 : 2;
  Point up{};
  up[(axis + 2) % 3] = std::copysign(1.0, tangent[axis]);
  return unit(cross(up, tangent));
}

/// As in VTK, it is the axis of the line's first bend.
Point first_normal(std::span<const Station> stations) {
  if (stations.size() == 1) return {1, 0, 0};
  const Point tangent = tangent_at(stations, 0);
  for (std::size_t i = 2; i < stations.size(); ++i) {
    const Point axis = cross(tangent, unit(stations[i].position - stations[i - 1].position));
    if (norm(axis) > 1e-3) return unit(axis);
  }
  return any_normal_to(tangent);
}

/// Turns `normal` by the least rotation that takes one tangent to the other.
Point carried(const Point& normal, const Point& from, const Point& to) {
  const double closeness = 1 + dot(from, to);
  if (closeness < 1e-6) return normal;
  return normal - (dot(normal, to) / closeness) * (from + to);
}

}  // namespace

Twist::Twist(double rotation_scale, vtkPointData& to, std::size_t count)
    : rotation_scale_(rotation_scale),
      vorticity_(add_array<double>(to, "Vorticity", 3, count)),
      rotation_(add_array<double>(to, "Rotation", 1, count)),
      angular_velocity_(add_array<double>(to, "AngularVelocity", 1, count)),
      normals_(add_array<double>(to, "Normals", 3, count)) {
  // vtkStreamTracer gives them this role, and not that of normals.
  to.SetActiveVectors("Normals");
}

void Twist::fill(std::size_t first, const Path& path, std::span<const Flow> flows) const {
  const std::span<const Station> stations = path.stations;
  Point normal = first_normal(stations);
  Point tangent = tangent_at(stations, 0);
  double angle = 0;
  for (std::size_t i = 0, point = first; i < stations.size(); ++i, ++point) {
    const auto& [velocity, vorticity] = flows[i];
    const double spin = rotation_scale_ * dot(vorticity, unit(velocity));
    if (i > 0) {
      angle +=
          (angular_velocity_[point - 1] + spin) / 2 * (stations[i].time - stations[i - 1].time);
      // A line that doubles back exactly has no tangent there.
      if (const Point next = tangent_at(stations, i); next != Point{}) {
        normal = carried(normal, tangent, next);
        tangent = next;
      }
    }
    store(vorticity, vorticity_ + 3 * point);
    angular_velocity_[point] = spin;
    rotation_[point] = angle;
    store(std::cos(angle) * normal + (path.sign * std::sin(angle)) * cross(normal, tangent),
          normals_ + 3 * point);
  }
}

}  // namespace clabi::detail::filter
