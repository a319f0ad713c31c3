#include "io/picture/scenery/cell_faces.hpp"

#include <algorithm>

#include "field/planes.hpp"
#include "field/seeds/patches.hpp"

namespace clabi::detail::picture {
namespace {

/// Takes the number of one of the mesh's points, or of one that cutting derived.
float value_at_point(const CellTable& table, std::span<const float> values, std::size_t point) {
  if (point < values.size()) return values[point];
  const std::size_t derived = point - values.size();
  double sum = 0;
  double weights = 0;
  for (std::size_t i = table.derived_starts[derived]; i < table.derived_starts[derived + 1]; ++i) {
    const WeightedPoint& term = table.derived_terms[i];
    sum += term.weight * double{value_at_point(table, values, term.point)};
    weights += term.weight;
  }
  return static_cast<float>(sum / weights);
}

bool cell_holds(const CellTable& table, std::size_t rank, const Point& p) {
  const Patch cell = patch_of(table, rank);
  if (!overlap(cell.bounds(), {p, p})) return false;
  return std::ranges::none_of(faces_of(table.cell(rank).shape, 3), [&](const CellFace& face) {
    return face.size > 0 && height_above(plane_of_face(cell.corners, ring_of(face)), p) < 0;
  });
}

bool node_holds(const CellTable& table, std::size_t node, const Point& p) {
  if (node >= table.boxes.size()) return false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double whole = (p[axis] - table.origin[axis]) / table.unit;
    if (whole < table.boxes[node][axis] || whole > table.boxes[node][axis + 3]) return false;
  }
  if (node < table.first_leaf) {
    return std::ranges::any_of(std::array{1U, 2U, 3U, 4U}, [&](std::size_t child) {
      return node_holds(table, 4 * node + child, p);
    });
  }
  const std::size_t first = (node - table.first_leaf) * cells_per_leaf;
  for (std::size_t rank = first; rank < std::min(first + cells_per_leaf, table.size()); ++rank) {
    if (cell_holds(table, rank, p)) return true;
  }
  return false;
}

}  // namespace

std::array<float, 8> values_at_corners(const CellTable& table, std::size_t rank,
                                       const Scalars& scalars) {
  std::array<float, 8> values{};
  if (scalars.centering == Centering::cells) {
    values.fill(scalars.values[source_cell(table, rank)]);
    return values;
  }
  const LinearCell cell = table.cell(rank);
  const auto shape = static_cast<unsigned>(cell.shape);
  for (std::size_t code = 0; code < 8; ++code) {
    std::size_t corner = table.dimension == 2 ? code % 4 : code;
    if ((shape & 1U) != 0 && corner % 4 == 3) corner -= 1;
    if ((shape & 2U) != 0 && corner > 4) corner = 4;
    const std::uint32_t point = cell.points[corner];
    values[code] = value_at_point(table, scalars.values,
                                  table.source_points.empty() ? point : table.source_points[point]);
  }
  return values;
}

bool is_masked(const CellTable& table, std::size_t rank, const Scalars& flow) {
  return !flow.values.empty() && std::ranges::any_of(values_at_corners(table, rank, flow),
                                                     [](float value) { return std::isnan(value); });
}

bool lies_in_a_cell(const CellTable& table, const Point& p) { return node_holds(table, 0, p); }

Plane plane_of_face(const std::array<Point, 8>& corners, const FaceRing& ring) {
  using namespace point_arithmetic;
  const auto corner = [&](std::size_t i) { return corners[ring.corners[i % ring.size]]; };
  Plane plane{{}, cross(corner(2) - corner(0), corner(3) - corner(1))};
  for (std::size_t i = 0; i < ring.size; ++i)
    plane.point = plane.point + 1 / static_cast<double>(ring.size) * corner(i);
  double side = 0;
  for (const Point& p : corners) side += dot(plane.normal, p - plane.point);
  plane.normal = std::copysign(1 / norm(plane.normal), side) * plane.normal;
  return plane;
}

}  // namespace clabi::detail::picture
