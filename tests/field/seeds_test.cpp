// Seeds in meshes and in slices.

#include "clabi/field/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "clabi/field/vector_field.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/flow_seeds.hpp"
#include "support/testing.hpp"

using namespace clabi;
using clabi::testing::check_refusal;
using doctest::Approx;

namespace {

Point diagonal_flow(const Point& /*p*/) { return {1, 2, 3}; }

/// Gives a lattice whose point (i, j, k) lies at place(i, j, k).
Mesh bent_lattice(const std::array<std::size_t, 3>& shape,
                  const std::function<Point(const Point&)>& place) {
  const auto points = std::make_shared<std::vector<Point>>();
  const Grid indices{.shape = shape};
  const VectorField visitor(indices,
                            [&](const Point& p) { return points->emplace_back(place(p)); });
  return Mesh::view(CurvilinearGrid{shape, std::span<const Point>(*points)}, points);
}

double share_of(const std::vector<Point>& seeds, const std::function<bool(const Point&)>& test) {
  return static_cast<double>(std::ranges::count_if(seeds, test)) /
         static_cast<double>(seeds.size());
}

/// The share of 8,000 random seeds has a standard deviation of at most 0.0056.
bool is_about(double share, double expected) { return std::abs(share - expected) < 0.02; }

}  // namespace

TEST_CASE("a list in braces is still a grid") {
  CHECK(random_seeds({{4, 4, 4}, {}}, 3) == random_seeds(Grid{.shape = {4, 4, 4}}, 3));
  const VectorField field({.shape = {4, 4, 4}}, diagonal_flow);
  CHECK(random_seeds(field, 3) == random_seeds(field.grid(), 3));
}

TEST_CASE("random seeds are uniform by volume in cells of every shape") {
  // A tetrahedron, a pyramid, a wedge and a frustum stand at x = 0, 10, 20 and 30.
  const std::vector<Point> points{{0, 0, 0},  {2, 0, 0},    {0, 3, 0},   {0, 0, 1},  {10, 0, 0},
                                  {12, 0, 0}, {12, 3, 0},   {10, 3, 0},  {10, 0, 1}, {20, 0, 0},
                                  {20, 3, 0}, {22, 0, 0},   {20, 0, 1},  {20, 3, 1}, {22, 0, 1},
                                  {30, 0, 0}, {32, 0, 0},   {32, 3, 0},  {30, 3, 0}, {30, 0, 1},
                                  {31, 0, 1}, {31, 1.5, 1}, {30, 1.5, 1}};
  const std::vector<int> types{10, 14, 13, 12};
  const std::vector<int> offsets{0, 4, 9, 15, 23};
  std::vector<int> nodes;
  while (nodes.size() < points.size()) nodes.push_back(static_cast<int>(nodes.size()));
  const Mesh mesh =
      Mesh::view(UnstructuredGrid{std::span<const Point>(points), types, offsets, nodes});
  const std::vector<Point> seeds = random_seeds(VectorField(mesh, diagonal_flow), 8000);
  const std::array volumes{1.0, 2.0, 3.0, 3.5};
  const std::array lower_halves{0.875, 1.75, 1.5, 2.3125};
  for (std::size_t cell = 0; cell < 4; ++cell) {
    const auto is_inside = [&](const Point& p) {
      const double x = (p[0] - 10.0 * static_cast<double>(cell)) / 2;
      const double y = p[1] / 3;
      const std::array reach{x + y + p[2], std::max(x, y) + p[2], x + y, std::max(x, y) + p[2] / 2};
      return x >= 0 && y >= 0 && reach[cell] <= 1;
    };
    CHECK(is_about(share_of(seeds, is_inside), volumes[cell] / 9.5));
    CHECK(is_about(share_of(seeds, [&](const Point& p) { return is_inside(p) && p[2] < 0.5; }),
                   lower_halves[cell] / 9.5));
  }
}

TEST_CASE("seeds avoid masked cells, and the default ones favour fine cells") {
  // The cells are 1, 9 and 10 long, and the last is masked.
  const Mesh mesh = bent_lattice({4, 2, 1}, [](const Point& p) {
    return Point{std::max(p[0], 10 * p[0] - 10), p[1], 0};
  });
  const auto flow = [](const Point& p) { return Point{p[0] > 12 ? NAN : 1, 0, 0}; };
  const auto is_fine = [](const Point& p) { return p[0] < 1; };
  for (const Centering centering : {Centering::points, Centering::cells}) {
    const VectorField field(mesh, flow, centering);
    const std::vector<Point> seeds = random_seeds(field, 8000);
    CHECK(share_of(seeds, [](const Point& p) { return p[0] > 10; }) == 0);
    CHECK(is_about(share_of(seeds, is_fine), 0.1));
    CHECK(is_about(share_of(detail::seeds_in_flow(field, {}, 8000).points, is_fine), 0.25));
    CHECK(detail::samples_in_cells(field, 10, {}, 2).empty());
  }
  const VectorField masked(mesh, [](const Point&) { return Point{NAN, 0, 0}; });
  check_refusal([&] { random_seeds(masked, 1); }, {"every cell", "masked"});
}

TEST_CASE("seeds lie on a curved surface") {
  const Mesh roof = bent_lattice({3, 2, 1}, [](const Point& p) {
    return Point{p[0], p[1], std::abs(p[0] - 1)};
  });
  const VectorField field(roof, diagonal_flow);
  for (const Point& p : random_seeds(field, 100)) CHECK(p[2] == Approx(std::abs(p[0] - 1)));
  for (const Point& p : sphere_seeds(field, {1, 0.5, 0}, 0.3, 100)) {
    CHECK(p[2] == Approx(std::abs(p[0] - 1)));
    CHECK(std::hypot(p[0] - 1, p[1] - 0.5, p[2]) <= 0.3);
  }
  check_refusal([&] { point_in_plane(field, 1, 1); }, {"give all three"});
  check_refusal([&] { field.slice({{0, 0, 0.5}, {0, 0, 1}}); }, {"cuts across", "slice"});
}

TEST_CASE("two coordinates do for a mesh that is flat or one cell thick, and for a slice") {
  const auto field_of = [](const std::array<std::size_t, 3>& shape) {
    return VectorField(bent_lattice(shape,
                                    [](const Point& p) {
                                      return Point{p[0], 5 + p[1], p[2]};
                                    }),
                       diagonal_flow);
  };
  CHECK(point_in_plane(field_of({3, 1, 3}), 1, 2) == Point{1, 5, 2});
  CHECK(point_in_plane(field_of({3, 2, 3}), 1, 2) == Point{1, 5.5, 2});
  check_refusal([&] { point_in_plane(field_of({3, 3, 3}), 1, 2); }, {"give all three"});
  const VectorField slice = field_of({3, 3, 3}).slice({{0.5, 0, 0}, {-2, 0, 0}});
  CHECK(point_in_plane(slice, 6, 2) == Point{0.5, 6, 2});
  CHECK(lattice_seeds(slice, {7, 2, 1}) == std::vector<Point>{{0.5, 5.5, 1}, {0.5, 6.5, 1}});
}

TEST_CASE("a slice drops the vectors' part along its normal") {
  for (const double scale : {1.0, 1e-60}) {
    const VectorField field({.shape = {2, 2, 2}}, [&](const Point&) {
      return Point{scale, 2 * scale, 3 * scale};
    });
    const VectorField slice = field.slice({{0.5, 0.5, 0.5}, {0, 3, 3}});
    const Point vector = slice.at(1, 0, 1);
    CHECK(vector[0] / scale == Approx(1));
    CHECK(vector[1] / scale == Approx(-0.5));
    CHECK(vector[2] / scale == Approx(0.5));
    CHECK(slice.slice({{0.5, 0.5, 0.5}, {1, 2, 3}}).at(0, 0, 0) == Point{});
    CHECK(field.plane() == nullptr);
    CHECK(slice.plane()->normal[2] == Approx(std::sqrt(0.5)));
  }
}

TEST_CASE("random seeds fill a slice of a grid or of a mesh, also on its faces") {
  const Grid grid{.shape = {5, 5, 5}};
  const Mesh mesh = bent_lattice(grid.shape, [](const Point& p) { return p; });
  for (const VectorField& field :
       {VectorField(grid, diagonal_flow), VectorField(mesh, diagonal_flow)}) {
    // The section is a regular hexagon, of which 5 / 24 lie below z = 1.
    const std::vector<Point> seeds = random_seeds(field.slice({{2, 2, 2}, {1, 1, 1}}), 8000);
    CHECK(share_of(seeds, [](const Point& p) {
            return std::abs(p[0] + p[1] + p[2] - 6) < 1e-9 && std::ranges::min(p) > -1e-6 &&
                   std::ranges::max(p) < 4 + 1e-6;
          }) == 1);
    CHECK(is_about(share_of(seeds, [](const Point& p) { return p[2] < 1; }), 5.0 / 24));
    for (const double z : {0.0, 1.0, 4.0}) {
      const std::vector<Point> level = random_seeds(field.slice({{0, 0, z}, {0, 0, 1}}), 100);
      CHECK(share_of(level, [&](const Point& p) { return p[2] == z; }) == 1);
    }
    check_refusal([&] { field.slice({{0, 0, 4.5}, {0, 0, 1}}); }, {"misses", "z 0 to 4"});
    check_refusal([&] { field.slice({{0, 0, 0}, {1, 1, 1}}); }, {"misses"});
    check_refusal([&] { field.slice({{0, 0, 1}, {0, 0, 0}}); }, {"normal not zero"});
  }
}
