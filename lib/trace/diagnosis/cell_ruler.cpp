#include "trace/diagnosis/cell_ruler.hpp"

#include <cmath>

#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/cell_table.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::detail {

CellRuler::CellRuler(const VectorField& field) {
  if (const Mesh* mesh = field.mesh()) {
    using namespace point_arithmetic;
    longest_side_ = MeshData::of(*mesh).table().mean_width;
    for (std::size_t axis = 0; axis < 3; ++axis) to_cells_.linear[axis][axis] = 1 / longest_side_;
    diagonal_ = norm(to_cells_(mesh->bounds().max - mesh->bounds().min));
    return;
  }
  Grid grid = field.grid();
  if (is_polar(field.coordinates())) {
    // Points are x, y and z, in which the cells count as cubes with the radius's cells along each.
    const Box box = field.bounds();
    const std::size_t points = std::max<std::size_t>(2 * grid.shape[0], 8);
    grid = {.shape = {points, points, points}};
    grid.spacing.fill(std::max(box.max[0] - box.min[0], box.max[1] - box.min[1]) /
                      static_cast<double>(points));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto cells = static_cast<double>(grid.shape[axis] - 1);
    if (cells == 0) continue;
    const double size =
        std::abs(distance_at(grid, axis, cells) - distance_at(grid, axis, 0)) / cells;
    for (std::size_t c = 0; c < 3; ++c) to_cells_.linear[axis][c] = grid.direction[c][axis] / size;
    longest_side_ = std::max(longest_side_, size);
    diagonal_ = std::hypot(diagonal_, cells);
  }
}

bool CellRuler::is_short(std::span<const LocalPoint> line, const Transform& to_world,
                         double part) const {
  double length = 0;
  for (std::size_t i = 1; i < line.size() && length < short_length(); ++i) {
    const Point from = to_world(line[i - 1]);
    const Point to = to_world(line[i]);
    const auto [x, y, z] = to_cells_(Point{to[0] - from[0], to[1] - from[1], to[2] - from[2]});
    length += std::hypot(x, y, z);
  }
  return length < part * short_length();
}

}  // namespace clabi::detail
