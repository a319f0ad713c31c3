#include "io/picture/scenery/walls.hpp"

#include <algorithm>

#include "field/planes.hpp"
#include "field/seeds/patches.hpp"
#include "io/picture/scenery/cell_faces.hpp"

namespace clabi::detail::picture {
namespace {

/// With more, the walls are left out.
constexpr std::size_t most_triangles = 4'000'000;

/// The corners run round the quad, and a triangle repeats its first.
void add_quad(Walls& walls, const std::array<Point, 4>& corners, const Point& towards_flow) {
  using namespace point_arithmetic;
  for (const std::size_t i : {1U, 2U}) {
    const Point normal = cross(corners[i] - corners[0], corners[i + 1] - corners[0]);
    if (normal == Point{} || walls.triangles.size() > most_triangles) continue;
    const std::size_t turn = dot(normal, towards_flow) < 0 ? 1 : 0;
    walls.triangles.push_back({corners[0], corners[i + turn], corners[i + 1 - turn]});
  }
}

bool lies_in_face_of(const Box& box, const std::array<Point, 4>& corners) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double slack = 1e-5 * (box.max[axis] - box.min[axis]);
    for (const double side : {box.min[axis], box.max[axis]}) {
      if (std::ranges::all_of(corners,
                              [&](const Point& p) { return std::abs(p[axis] - side) <= slack; }))
        return true;
    }
  }
  return false;
}

Walls walls_of_mesh(const VectorField& field) {
  using namespace point_arithmetic;
  const CellTable& table = *Patches(field, {}).table();
  Walls walls{.triangles = {}, .is_surface = table.dimension == 2};
  for (std::size_t rank = 0; rank < table.size() && walls.is_surface; ++rank) {
    const std::array<Point, 8> c = patch_of(table, rank).corners;
    add_quad(walls, {c[0], c[1], c[3], c[2]}, {});
  }
  if (walls.is_surface) return walls;
  const Box box = field.bounds();
  for_each_open_face(table, [&](std::size_t rank, const FaceRing& ring) {
    const Patch cell = patch_of(table, rank);
    std::array<Point, 4> corners{};
    for (std::size_t i = 0; i < 4; ++i) corners[i] = cell.corners[ring.corners[i % ring.size]];
    if (lies_in_face_of(box, corners)) return;
    const Plane face = plane_of_face(cell.corners, ring);
    // Faces that do not match have no twins either, but lines cross them.
    const double depth = height_above(face, cell.at({0.5, 0.5, 0.5}));
    if (depth > 0 && !lies_in_a_cell(table, face.point - 0.25 * depth * face.normal))
      add_quad(walls, corners, face.normal);
  });
  return walls;
}

/// Finds walls among the boxes that have a grid's vectors at their corners.
class GridWalls {
 public:
  explicit GridWalls(const VectorField& field)
      : grid_(field.grid()),
        flow_(flow_of(field, whole_region)),
        shape_(flow_.region.count),
        strides_{1, shape_[0], shape_[0] * shape_[1]} {}

  Walls find() const {
    Walls walls{.triangles = {}, .are_steps = true};
    for (std::size_t first = 0; first < flow_.values.size(); ++first) {
      const Index index{first % shape_[0], first / shape_[0] % shape_[1], first / strides_[2]};
      const bool is_box =
          index[0] + 1 < shape_[0] && index[1] + 1 < shape_[1] && index[2] + 1 < shape_[2];
      if (is_box && sum_in_box(first) > 0) add_faces(walls, first, index);
    }
    return walls;
  }

 private:
  using Index = std::array<std::size_t, 3>;

  /// These are NaN if a corner is masked, and 0 if all are zero.
  float sum_on_face(std::size_t first, std::size_t axis) const {
    const std::size_t u = strides_[(axis + 1) % 3];
    const std::size_t v = strides_[(axis + 2) % 3];
    const float* flow = &flow_.values[first];
    return flow[0] + flow[u] + flow[v] + flow[u + v];
  }
  float sum_in_box(std::size_t first) const {
    return sum_on_face(first, 0) + sum_on_face(first + 1, 0);
  }

  /// The outer vectors of cell data reach to the grid's faces.
  Point place_of(const Index& index) const {
    Point own{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      own[axis] = static_cast<double>(index[axis]);
      if (flow_.centering == Centering::cells && index[axis] > 0)
        own[axis] += index[axis] + 1 == shape_[axis] ? 1 : 0.5;
    }
    return grid_.position(own);
  }

  void add_faces(Walls& walls, std::size_t first, const Index& index) const {
    using namespace point_arithmetic;
    for (std::size_t face = 0; face < 6; ++face) {
      const std::size_t axis = face % 3;
      const std::size_t side = face / 3;
      if (index[axis] + side == 0 || index[axis] + side + 1 == shape_[axis]) continue;
      const std::size_t own = first + side * strides_[axis];
      const std::size_t beyond = side == 1 ? own + strides_[axis] : own - strides_[axis];
      if (sum_on_face(own, axis) > 0 && !std::isnan(sum_on_face(beyond, axis))) continue;
      const auto corner = [&](std::size_t across, std::size_t u, std::size_t v) {
        Index at = index;
        at[axis] += across;
        at[(axis + 1) % 3] += u;
        at[(axis + 2) % 3] += v;
        return place_of(at);
      };
      add_quad(walls,
               {corner(side, 0, 0), corner(side, 1, 0), corner(side, 1, 1), corner(side, 0, 1)},
               corner(1 - side, 0, 0) - corner(side, 0, 0));
    }
  }

  const Grid& grid_;
  Scalars flow_;
  Index shape_;
  Index strides_;
};

}  // namespace

Walls walls_of(const Scene& scene) {
  const std::optional<VectorField>& field = scene.options.field;
  if (!field || scene.plane) return {};
  Walls walls = field->mesh() != nullptr ? walls_of_mesh(*field) : GridWalls(*field).find();
  if (walls.triangles.size() > most_triangles) return {};
  std::erase_if(walls.triangles, [&](const std::array<Point, 3>& corners) {
    Box box = no_box;
    for (const Point& p : corners) box = around(box, {p, p});
    return !overlap(box, scene.domain);
  });
  return walls;
}

}  // namespace clabi::detail::picture
