#include "field/seeds/patches.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/matrix.hpp"
#include "field/mesh/cell_table.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/planes.hpp"

namespace clabi::detail {
namespace {

using Polygon = std::vector<Point>;

Point crossing_of(const Point& a, double height_a, const Point& b, double height_b) {
  using namespace point_arithmetic;
  return a + height_a / (height_a - height_b) * (b - a);
}

/// Keeps the part of a convex polygon where sign * (p[axis] - limit) is not negative.
Polygon clipped(const Polygon& polygon, std::size_t axis, double limit, double sign) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point& a = polygon[i];
    const Point& b = polygon[(i + 1) % polygon.size()];
    const double height_a = sign * (a[axis] - limit);
    const double height_b = sign * (b[axis] - limit);
    if (height_a >= 0) kept.push_back(a);
    if ((height_a < 0) != (height_b < 0)) kept.push_back(crossing_of(a, height_a, b, height_b));
  }
  return kept;
}

void sort_round(Polygon& polygon, const Point& normal) {
  using namespace point_arithmetic;
  Point centre{};
  for (const Point& p : polygon) centre = centre + 1 / static_cast<double>(polygon.size()) * p;
  const Point first = polygon[0] - centre;
  const Point second = cross(normal, first);
  // This rises with the angle, and rounds alike on every platform.
  std::ranges::stable_sort(polygon, {}, [&](const Point& p) {
    const double x = dot(p - centre, first);
    const double y = dot(p - centre, second);
    return std::copysign(1 - x / (std::abs(x) + std::abs(y) + 1e-300), y);
  });
}

/// Gives how many of a grid's cells a plane cuts in a unit of its area.
double cells_per_area(const Grid& grid, const Point& normal) {
  Point cells_per_length{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto cells = static_cast<double>(grid.shape[axis] - 1);
    cells_per_length[axis] =
        cells / std::abs(distance_at(grid, axis, cells) - distance_at(grid, axis, 0));
  }
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double cosine = 0;
    for (std::size_t c = 0; c < 3; ++c) cosine += grid.direction[c][axis] * normal[c];
    sum += std::abs(cosine) * cells_per_length[(axis + 1) % 3] * cells_per_length[(axis + 2) % 3];
  }
  return sum;
}

}  // namespace

bool overlap(const Box& one, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (one.min[axis] > other.max[axis] || other.min[axis] > one.max[axis]) return false;
  return true;
}

Box around(const Box& one, const Box& other) {
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(one.min[axis], other.min[axis]);
    box.max[axis] = std::max(one.max[axis], other.max[axis]);
  }
  return box;
}

Point Patch::normal() const {
  using namespace point_arithmetic;
  return 0.5 * cross(corners[3] - corners[0], corners[2] - corners[1]);
}

double Patch::measure() const {
  using namespace point_arithmetic;
  if (dimension == 2) return norm(normal());
  // This is the exact integral of the trilinear map's Jacobian.
  const auto edge = [&](std::size_t to, std::size_t from) { return corners[to] - corners[from]; };
  return std::abs(dot(edge(7, 1) + edge(6, 0), cross(edge(7, 2), edge(3, 0))) +
                  dot(edge(6, 0), cross(edge(7, 2) + edge(5, 0), edge(7, 4))) +
                  dot(edge(7, 1), cross(edge(5, 0), edge(7, 4) + edge(3, 0)))) /
         12;
}

Box Patch::bounds() const {
  Box box = no_box;
  for (const Point& corner : corners) box = around(box, {corner, corner});
  return box;
}

Point Patch::at(const Point& coordinates) const {
  using namespace point_arithmetic;
  std::array<Point, 8> p = corners;
  for (std::size_t axis = 0, count = 4; axis < 3; ++axis, count /= 2) {
    for (std::size_t i = 0; i < count; ++i)
      p[i] = p[2 * i] + coordinates[axis] * (p[2 * i + 1] - p[2 * i]);
  }
  return p[0];
}

double Patch::jacobian(const Point& coordinates) const {
  using namespace point_arithmetic;
  const auto slope = [&](std::size_t axis) {
    Point low = coordinates;
    Point high = coordinates;
    low[axis] = 0;
    high[axis] = 1;
    return at(high) - at(low);
  };
  const Point area = cross(slope(0), slope(1));
  return dimension == 2 ? norm(area) : std::abs(dot(area, slope(2)));
}

Patch patch_of(const CellTable& table, std::size_t rank) {
  const LinearCell cell = table.cell(rank);
  const auto shape = static_cast<unsigned>(cell.shape);
  Patch patch{.dimension = table.dimension, .rank = rank};
  for (std::size_t code = 0; code < 8; ++code) {
    std::size_t corner = table.dimension == 2 ? code % 4 : code;
    if ((shape & 1U) != 0 && corner % 4 == 3) corner -= 1;
    if ((shape & 2U) != 0 && corner > 4) corner = 4;
    patch.corners[code] =
        corner < code ? patch.corners[corner] : table.world_position(cell.points[corner]);
  }
  return patch;
}

Patches::Patches(const VectorField& field, const std::optional<Plane>& plane,
                 const std::optional<Box>& bounds)
    : field_(field) {
  if (field.mesh() != nullptr) table_ = &MeshData::of(*field.mesh()).table();
  if (plane && (table_ == nullptr || table_->dimension == 3)) {
    plane_ = plane;
    // The cut is made just beside the plane, so that a face in it belongs to one cell.
    const double tolerance = plane_tolerance(*plane, field.bounds());
    for (const double level : {1.01 * tolerance, -1.01 * tolerance}) {
      if (!triangles_.empty()) break;
      level_ = level;
      if (table_ == nullptr) add_section({corners_of(field.grid())}, bounds);
      for (std::size_t rank = 0; table_ != nullptr && rank < table_->size(); ++rank)
        add_section(patch_of(*table_, rank), bounds);
    }
  } else if (bounds && table_ != nullptr) {
    ranks_.emplace();
    for (std::size_t rank = 0; rank < table_->size(); ++rank)
      if (overlap(patch_of(*table_, rank).bounds(), *bounds)) ranks_->push_back(rank);
  }
}

void Patches::add_section(const Patch& cell, const std::optional<Box>& bounds) {
  using namespace point_arithmetic;
  std::array<double, 8> heights{};
  for (std::size_t c = 0; c < 8; ++c) heights[c] = height_above(*plane_, cell.corners[c]) - level_;
  Polygon polygon;
  for (std::size_t a = 0; a < 8; ++a) {
    for (const std::size_t b : {a | 1U, a | 2U, a | 4U}) {
      if ((heights[a] > 0) == (heights[b] > 0)) continue;
      const Point p = crossing_of(cell.corners[a], heights[a], cell.corners[b], heights[b]);
      polygon.push_back(onto_plane(*plane_, p));
    }
  }
  if (polygon.empty()) return;
  sort_round(polygon, plane_->normal);
  for (std::size_t axis = 0; axis < 3 && bounds; ++axis)
    polygon = clipped(clipped(polygon, axis, bounds->min[axis], 1), axis, bounds->max[axis], -1);
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    if (cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]) != Point{})
      triangles_.push_back({{polygon[0], polygon[i - 1], polygon[i]}, cell.rank});
  }
}

std::size_t Patches::size() const {
  if (plane_ || table_ == nullptr) return triangles_.size();
  return ranks_ ? ranks_->size() : table_->size();
}

int Patches::dimension() const { return plane_ || table_ == nullptr ? 2 : table_->dimension; }

Patch Patches::operator[](std::size_t index) const {
  if (!plane_) return patch_of(*table_, ranks_ ? (*ranks_)[index] : index);
  const auto [a, b, c] = triangles_[index].corners;
  return {{a, b, c, c, a, b, c, c}, 2, triangles_[index].rank};
}

Plane Patches::cut() const {
  using namespace point_arithmetic;
  const Plane plane = plane_.value_or(Plane{});
  return {plane.point + level_ * plane.normal, plane.normal};
}

Box Patches::bounds(const Matrix& axes) const {
  const Transform to_axes = inverse({axes});
  Box box = no_box;
  for (std::size_t i = 0; i < size(); ++i) {
    Patch patch = (*this)[i];
    for (Point& corner : patch.corners) corner = to_axes(corner);
    box = around(box, patch.bounds());
  }
  return box;
}

double Patches::measure() const {
  double sum = 0;
  for (std::size_t i = 0; i < size(); ++i) sum += (*this)[i].measure();
  return sum;
}

double Patches::mean_cell_width() const {
  if (table_ == nullptr) return 1 / std::sqrt(cells_per_area(field_.grid(), cut().normal));
  std::vector<bool> is_counted(field_.mesh()->cell_count());
  for (std::size_t i = 0; i < size(); ++i) is_counted[source_cell(*table_, (*this)[i].rank)] = true;
  const auto cells = static_cast<double>(std::count(is_counted.begin(), is_counted.end(), true));
  return std::pow(measure() / cells, 1.0 / dimension());
}

}  // namespace clabi::detail
