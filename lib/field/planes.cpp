#include "field/planes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "clabi/error.hpp"
#include "field/mesh/mesh_data.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// The least and the greatest height of some points above a plane.
struct Heights {
  void add(double height) {
    low = std::min(low, height);
    high = std::max(high, height);
  }

  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

/// Says whether test(nodes' positions) holds for any of the cells that lines can be in.
template <class Test>
bool any_cell(const Mesh& mesh, const Test& test) {
  SourceCell cell;
  std::vector<Point> points;
  for (const BlockReader& block : MeshData::of(mesh).readers()) {
    for (std::size_t i = 0; i < block.cell_count(); ++i) {
      if (block.is_hidden(i)) continue;
      block.read_cell(i, cell);
      if (cell.type->dimension < mesh.dimension()) continue;
      points.clear();
      for (const std::uint32_t node : cell.nodes)
        points.push_back(block.point(node - block.first_point()));
      if (test(points)) return true;
    }
  }
  return false;
}

Heights heights_of(const Plane& plane, std::span<const Point> points) {
  Heights heights;
  for (const Point& p : points) heights.add(height_above(plane, p));
  return heights;
}

/// A surface counts as flat if it keeps this near to a plane, whose normal may have few digits.
double flatness_tolerance(const Plane& plane, const Box& box) {
  using namespace point_arithmetic;
  return plane_tolerance(plane, box) + 1e-5 * norm(box.max - box.min);
}

Plane middle_of(const Box& box, std::size_t axis) {
  Plane plane{box.min, {}};
  plane.point[axis] = std::midpoint(box.min[axis], box.max[axis]);
  plane.normal[axis] = 1;
  return plane;
}

std::optional<Plane> plane_of_surface(const Mesh& mesh) {
  using namespace point_arithmetic;
  const Box box = mesh.bounds();
  for (const std::size_t axis : {2U, 1U, 0U}) {
    const Plane plane = middle_of(box, axis);
    if (box.max[axis] - box.min[axis] <= plane_tolerance(plane, box)) return plane;
  }
  // Each triangle adds its area to the normal, whichever way round its nodes run.
  Plane plane{{}, {}};
  any_cell(mesh, [&](const std::vector<Point>& p) {
    if (p.size() < 3) return false;
    const Point area = cross(p[1] - p[0], p[2] - p[0]);
    plane = {p[0], dot(area, plane.normal) < 0 ? plane.normal - area : plane.normal + area};
    return false;
  });
  if (!(norm(plane.normal) > 0)) return std::nullopt;
  plane.normal = 1 / norm(plane.normal) * plane.normal;
  const double tolerance = flatness_tolerance(plane, box);
  const bool is_curved = any_cell(mesh, [&](const std::vector<Point>& points) {
    const auto [low, high] = heights_of(plane, points);
    return std::max(-low, high) > tolerance;
  });
  return is_curved ? std::nullopt : std::optional(plane);
}

/// A mesh is one cell thick if the plane in its middle cuts every cell.
std::optional<Plane> middle_of_layer(const Mesh& mesh) {
  std::vector<Plane> middles;
  for (const std::size_t axis : {2U, 1U, 0U}) {
    const Plane plane = middle_of(mesh.bounds(), axis);
    const double tolerance = plane_tolerance(plane, mesh.bounds());
    const bool misses_a_cell = any_cell(mesh, [&](const std::vector<Point>& points) {
      const auto [low, high] = heights_of(plane, points);
      return low >= -tolerance || high <= tolerance;
    });
    if (!misses_a_cell) middles.push_back(plane);
  }
  // A mesh that is one cell every way has no thin direction.
  return middles.empty() || middles.size() == 3 ? std::nullopt : std::optional(middles[0]);
}

std::string describe_miss(const Plane& plane, const Heights& heights) {
  if (heights.low < 0 && heights.high > 0) return "it passes through a gap between them";
  if (!is_aligned(plane))
    return fmt::format("they lie {:g} to {:g} along its normal", heights.low, heights.high);
  const std::size_t axis = nearest_axis(plane);
  const double one = plane.point[axis] + plane.normal[axis] * heights.low;
  const double other = plane.point[axis] + plane.normal[axis] * heights.high;
  return fmt::format("it is at {0} = {1:g}, and they span {0} {2:g} to {3:g}", "xyz"[axis],
                     plane.point[axis], std::min(one, other), std::max(one, other));
}

}  // namespace

Point onto_plane(const Plane& plane, const Point& p) {
  using namespace point_arithmetic;
  if (!is_aligned(plane)) return p - height_above(plane, p) * plane.normal;
  Point exact = p;
  exact[nearest_axis(plane)] = plane.point[nearest_axis(plane)];
  return exact;
}

std::size_t nearest_axis(const Plane& plane) {
  return std::ranges::max(std::array<std::size_t, 3>{2, 1, 0}, {},
                          [&](std::size_t axis) { return std::abs(plane.normal[axis]); });
}

bool is_aligned(const Plane& plane) { return std::ranges::count(plane.normal, 0.0) == 2; }

Matrix axes_of(const Plane& plane) {
  using namespace point_arithmetic;
  const Point& n = plane.normal;
  const std::size_t right = nearest_axis(plane) == 0 ? 1 : 0;
  const std::size_t up = nearest_axis(plane) == 2 ? 1 : 2;
  Point first = identity_matrix[right] - n[right] * n;
  first = 1 / norm(first) * first;
  Point second = cross(n, first);
  if (second[up] < 0) second = -1 * second;
  return {{{first[0], second[0], n[0]}, {first[1], second[1], n[1]}, {first[2], second[2], n[2]}}};
}

double plane_tolerance(const Plane& plane, const Box& box) {
  using namespace point_arithmetic;
  // Coordinates are often floats. Those far from the origin are doubles, or no cell would be left.
  double reach = 0;
  double extent = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    reach += std::abs(plane.normal[axis]) * std::max(-box.min[axis], box.max[axis]);
    extent = std::max(extent, box.max[axis] - box.min[axis]);
  }
  return std::min(0x1p-23 * reach, 1e-5 * extent) + 1e-10 * extent;
}

std::array<Point, 8> corners_of(const Grid& grid) {
  std::array<Point, 8> corners{};
  for (std::size_t code = 0; code < 8; ++code) {
    const auto end = [&](std::size_t axis) {
      return static_cast<double>((code >> axis & 1U) * (grid.shape[axis] - 1));
    };
    corners[code] = grid.position({end(0), end(1), end(2)});
  }
  return corners;
}

std::optional<Plane> plane_of(const VectorField& field) {
  if (const Plane* plane = field.plane()) return *plane;
  const Mesh* mesh = field.mesh();
  if (mesh == nullptr) return std::nullopt;
  return mesh->dimension() == 2 ? plane_of_surface(*mesh) : middle_of_layer(*mesh);
}

std::optional<Message> about_moved_seeds(const VectorField& field, std::span<const Point> seeds) {
  const Plane* plane = field.plane();
  if (plane == nullptr) return std::nullopt;
  const double tolerance = flatness_tolerance(*plane, field.bounds());
  std::size_t moved = 0;
  double farthest = 0;
  for (const Point& seed : seeds) {
    const double distance = std::abs(height_above(*plane, seed));
    if (distance > tolerance) ++moved;
    farthest = std::max(farthest, distance);
  }
  if (moved == 0) return std::nullopt;
  return note("seeds_moved",
              "the plane of {} misses {} of the seeds by up to {:.3g}, so they are moved onto it",
              Option{"slice"}, moved, farthest);
}

void check_slice(const VectorField& field, const Plane& plane) {
  const Mesh* mesh = field.mesh();
  const bool is_surface =
      mesh != nullptr ? mesh->dimension() == 2 : std::ranges::count(field.grid().shape, 1) > 0;
  const double tolerance =
      (is_surface ? flatness_tolerance : plane_tolerance)(plane, field.bounds());
  Heights all;
  bool is_met = false;
  const auto look_at = [&](std::span<const Point> points) {
    const auto [low, high] = heights_of(plane, points);
    all.add(low);
    all.add(high);
    // A plane that only touches a cell must do so in a face.
    const auto touches = [&](const Point& p) {
      return std::abs(height_above(plane, p)) <= tolerance;
    };
    is_met = is_met || (low < -tolerance && high > tolerance) ||
             std::ranges::count_if(points, touches) >= 3;
    return is_met && !is_surface;
  };
  mesh != nullptr ? any_cell(*mesh, look_at) : look_at(corners_of(field.grid()));
  if (is_surface && std::max(-all.low, all.high) > tolerance && all.low <= tolerance &&
      all.high >= -tolerance) {
    throw InputError(failure("invalid_slice",
                             "the plane of {} cuts across the field, which is a surface, so they "
                             "share only a curve; leave it out, and lines follow the surface",
                             Option{"slice"}));
  }
  if (is_met) return;
  throw InputError(failure("invalid_slice", "the plane of {} misses the field's cells: {}",
                           Option{"slice"}, describe_miss(plane, all)));
}

}  // namespace clabi::detail
