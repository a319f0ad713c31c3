#include "io/picture/scenery/polar_mesh.hpp"

#include <algorithm>

#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail::picture {
namespace {

/// Holds some of a grid's indices along each axis.
using Picks = std::array<std::vector<std::size_t>, 3>;

Picks points_shown(const VectorField& field) {
  const Grid& grid = field.grid();
  const std::size_t most = std::ranges::count(grid.shape, 1) > 0 ? 4096 : 96;
  Picks picks;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t last = grid.shape[axis] - 1;
    for (std::size_t i = 0; i < last; i += divide_up(last, most)) picks[axis].push_back(i);
    picks[axis].push_back(last);
  }
  // The last cell of a whole turn may reach back to the first points.
  const std::size_t azimuth = azimuth_axis(field.coordinates());
  if (field.centering() == Centering::points &&
      cells_in_turn(grid, Centering::points, field.coordinates()) == grid.shape[azimuth]) {
    picks[azimuth].push_back(0);
  }
  return picks;
}

/// A cell of the mesh has the value of the grid's cell at its first corner.
Picks values_shown(Picks points, const Grid& grid, Centering centering) {
  for (std::size_t axis = 0; axis < 3 && centering == Centering::cells; ++axis) {
    if (points[axis].size() == 1) continue;
    points[axis].pop_back();
    for (std::size_t& i : points[axis]) i = std::min(i, grid.shape[axis] - 2);
  }
  return points;
}

/// Gives the place in the grid's own coordinates of each value that is picked.
std::vector<Point> places_picked(const Grid& grid, const Picks& picks, Centering centering) {
  const auto index = [&](std::size_t axis, std::size_t i) {
    const bool is_centred = centering == Centering::cells && grid.shape[axis] > 1;
    return static_cast<double>(i) + (is_centred ? 0.5 : 0);
  };
  std::vector<Point> places;
  for (const std::size_t k : picks[2]) {
    for (const std::size_t j : picks[1]) {
      for (const std::size_t i : picks[0])
        places.push_back(grid.position({index(0, i), index(1, j), index(2, k)}));
    }
  }
  return places;
}

std::vector<float> numbers_picked(const RegionReader& reader, std::size_t width, const Picks& picks,
                                  double unit) {
  const std::size_t length = std::ranges::max(picks[0]) + 1;
  std::vector<float> row(width * length);
  std::vector<float> numbers;
  for (const std::size_t k : picks[2]) {
    for (const std::size_t j : picks[1]) {
      reader.read({{0, j, k}, {length, 1, 1}}, unit, row);
      for (const std::size_t i : picks[0])
        numbers.insert(numbers.end(), &row[width * i], &row[width * i] + width);
    }
  }
  return numbers;
}

}  // namespace

VectorField as_cartesian_mesh(const VectorField& field) {
  const Grid& grid = field.grid();
  const Coordinates system = field.coordinates();
  const Picks picks = points_shown(field);
  const auto points =
      std::make_shared<std::vector<Point>>(places_picked(grid, picks, Centering::points));
  for (Point& p : *points) p = to_cartesian(system, p);
  const Mesh mesh = Mesh::view(CurvilinearGrid{{picks[0].size(), picks[1].size(), picks[2].size()},
                                               std::span<const Point>(*points)},
                               points);

  const Picks of_vectors = values_shown(picks, grid, field.centering());
  const double unit = FieldAccess::data(field).components.unit;
  const std::vector<float> polar = numbers_picked(*vectors_of(field), 3, of_vectors, unit);
  std::vector<double> xyz;
  for (const Point& place : places_picked(grid, of_vectors, field.centering())) {
    const Matrix basis = basis_at(system, place);
    const float* v = &polar[xyz.size()];
    for (std::size_t c = 0; c < 3; ++c)
      xyz.push_back(unit * (v[0] * basis[0][c] + v[1] * basis[1][c] + v[2] * basis[2][c]));
  }
  VectorField result(mesh, std::span<const double>(xyz), field.centering());
  for (const auto& array : FieldAccess::arrays(field)) {
    const Picks own = values_shown(picks, grid, array->centering);
    result = result.with_array(array->name,
                               numbers_picked(*values_of(field, array), array->components, own, 1),
                               array->components, array->centering);
  }
  return result;
}

}  // namespace clabi::detail::picture
