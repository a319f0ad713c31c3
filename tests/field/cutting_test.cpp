#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "field/mesh/cell_quality.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/reference_cells.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::detail;
using namespace clabi::detail::point_arithmetic;
using namespace clabi::testing;

namespace {

using Nodes = std::vector<Point>;
using PointMap = std::function<Point(const Point&)>;

/// Its cells share no points, so only their positions join them.
struct LooseCells {
  LooseCells& add(int type, const Nodes& nodes) {
    for (const Point& node : nodes) {
      connectivity.push_back(points.size());
      points.push_back(node);
    }
    return finish(type);
  }

  LooseCells& add_polyhedron(const Nodes& nodes,
                             const std::vector<std::vector<std::size_t>>& faces) {
    connectivity.push_back(faces.size());
    for (const std::vector<std::size_t>& face : faces) {
      connectivity.push_back(face.size());
      for (const std::size_t node : face) connectivity.push_back(points.size() + node);
    }
    points.insert(points.end(), nodes.begin(), nodes.end());
    return finish(42);
  }

  LooseCells& finish(int type) {
    types.push_back(type);
    offsets.push_back(connectivity.size());
    return *this;
  }

  CellTable table() const {
    const UnstructuredGrid grid{std::span<const Point>(points), types, offsets, connectivity};
    return build_cell_table(MeshData::of(Mesh::view(grid)), {});
  }

  Nodes points;
  std::vector<int> types;
  std::vector<std::size_t> offsets{0};
  std::vector<std::size_t> connectivity;
};

CellTable table_of(int type, const Nodes& nodes) { return LooseCells().add(type, nodes).table(); }

Nodes mapped(Nodes nodes, const PointMap& map) {
  std::ranges::transform(nodes, nodes.begin(), map);
  return nodes;
}

Nodes nodes_of(int type, std::size_t count) {
  for (const ReferenceCell& cell : reference_cells())
    if (cell.type == type && cell.count == count) return cell.nodes();
  throw std::logic_error("no such reference cell");
}

/// Every shape is a hexahedron with some corners joined, and Gauss's rule is exact for its volume.
double size_of_piece(const CellTable& table, const LinearCell& cell) {
  CornerPositions p = corner_positions(table, cell);
  if (cell.shape == CellShape::wedge || cell.shape == CellShape::tetrahedron) {
    p[3] = p[2];
    p[7] = p[6];
  }
  if (table.dimension == 2) return norm(cross(p[3] - p[0], p[2] - p[1])) / 2;
  if (cell.shape >= CellShape::pyramid) p[5] = p[6] = p[7] = p[4];
  double sum = 0;
  for (std::size_t sample = 0; sample < 8; ++sample) {
    Matrix edges{};
    for (std::size_t c = 0; c < 8; ++c) {
      const auto weight = [&](std::size_t axis) {
        return 0.5 + (((c ^ sample) >> axis % 3 & 1U) != 0 ? -1 : 1) / std::sqrt(12.0);
      };
      for (std::size_t a = 0; a < 3; ++a)
        edges[a] = edges[a] + ((c >> a & 1U) != 0 ? 1 : -1) * weight(a + 1) * weight(a + 2) * p[c];
    }
    sum += dot(edges[0], cross(edges[1], edges[2])) / 8;
  }
  return std::abs(sum);
}

/// Pieces that overlap would add up to more than the whole.
void check_fills(const CellTable& table, double size) {
  double sum = 0;
  for (std::size_t rank = 0; rank < table.size(); ++rank)
    sum += size_of_piece(table, table.cell(rank)) * std::pow(table.unit, table.dimension);
  CHECK(sum / size == doctest::Approx(1).epsilon(1e-6));
  CHECK(table.tangled_cells == 0);
  CHECK(table.flat_cells == 0);
}

std::size_t nodes_in_use(const CellTable& table, std::size_t nodes) {
  return static_cast<std::size_t>(
      std::ranges::count_if(table.source_points, [&](std::size_t point) { return point < nodes; }));
}

double bowl(const Point& p) { return dot(p, p) + p[0] * p[1] / 4; }

/// Gives the value at a table's point of a function that is known only at the nodes.
double bowl_from_nodes(const CellTable& table, const Nodes& nodes, std::size_t point) {
  const std::size_t source = table.source_points[point];
  if (source < nodes.size()) return bowl(nodes[source]);
  double sum = 0;
  double weights = 0;
  const std::size_t derived = source - nodes.size();
  for (std::size_t i = table.derived_starts[derived]; i < table.derived_starts[derived + 1]; ++i) {
    sum += table.derived_terms[i].weight * bowl(nodes.at(table.derived_terms[i].point));
    weights += table.derived_terms[i].weight;
  }
  return sum / weights;
}

/// Gives the greatest error of linear interpolation at a piece's centre.
double bowl_error(const CellTable& table, const Nodes& nodes) {
  double worst = 0;
  for (std::size_t rank = 0; rank < table.size(); ++rank) {
    const LinearCell cell = table.cell(rank);
    const unsigned set = corner_set(cell.shape, table.dimension);
    double value = 0;
    for (std::size_t c = 0; c < 8; ++c)
      if (has_corner(set, c))
        value += bowl_from_nodes(table, nodes, cell.points[c]) / std::popcount(set);
    const Point centre = table.origin + table.unit * centre_of(corner_positions(table, cell), set);
    worst = std::max(worst, std::abs(value - bowl(centre)));
  }
  return worst;
}

Point bent(const Point& p) {
  return p + 0.1 * Point{std::sin(p[1] + p[2]), std::cos(p[0] * p[2]), std::sin(p[0] * p[1] + 1)};
}

double area_of(const Nodes& ring) {
  double sum = 0;
  for (std::size_t i = 0; i < ring.size(); ++i)
    sum += cross(ring[i], ring[(i + 1) % ring.size()])[2];
  return std::abs(sum) / 2;
}

/// Gives a polygon at z = low, and then again at z = high.
Nodes extruded(const Nodes& ring, double low, double high) {
  Nodes nodes;
  for (const double z : {low, high})
    for (const Point& p : ring) nodes.push_back({p[0], p[1], z});
  return nodes;
}

std::vector<std::vector<std::size_t>> prism_faces(std::size_t sides) {
  std::vector<std::vector<std::size_t>> faces(2, std::vector<std::size_t>(sides));
  std::iota(faces[0].rbegin(), faces[0].rend(), 0);
  std::iota(faces[1].begin(), faces[1].end(), sides);
  for (std::size_t i = 0; i < sides; ++i)
    faces.push_back({i, (i + 1) % sides, sides + (i + 1) % sides, sides + i});
  return faces;
}

const Nodes dart{{0, 0, 0}, {4, 2, 0}, {0, 4, 0}, {3, 2, 0}};
const Nodes short_ell{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
const Nodes long_ell{{0, 0, 0}, {12, 0, 0}, {12, 1, 0}, {1, 1, 0}, {1, 9, 0}, {0, 9, 0}};
const Nodes horseshoe{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 3, 0},
                      {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}};

}  // namespace

TEST_CASE("the pieces of a higher-order cell fill it, and use all of its nodes") {
  for (const ReferenceCell& cell : reference_cells()) {
    INFO("type ", cell.type, " with ", cell.count, " nodes");
    const CellTable table = table_of(cell.type, cell.nodes());
    check_fills(table, cell.shape.size * std::pow(cell.width, table.dimension));
    CHECK(nodes_in_use(table, cell.count) == cell.count);
    CHECK((table.layout == CellLayout::tetrahedra) == (cell.shape.linear_type == 10));
    CHECK(table_of(cell.type, mapped(cell.nodes(), bent)).tangled_cells == 0);
  }
}

TEST_CASE("a quadratic function is exact at derived points, and its error falls with the order") {
  for (const ReferenceCell& cell : reference_cells()) {
    if (cell.count == cell.shape.corners) continue;
    INFO("type ", cell.type, " with ", cell.count, " nodes");
    Nodes nodes = cell.nodes();
    const CellTable table = table_of(cell.type, nodes);
    for (std::size_t i = 0; i < table.points.size(); ++i)
      CHECK(bowl_from_nodes(table, nodes, i) == doctest::Approx(bowl(table.world_position(i))));
    const double error = bowl_error(table, nodes);
    nodes.resize(cell.shape.corners);
    const double fall = error / bowl_error(table_of(cell.shape.linear_type, nodes), nodes);
    // Some pieces are not similar to their cell, and types 30 and 31 are linear along one axis.
    const double order = cell.type >= 69 ? cell.width : 2;
    CHECK(fall < (cell.type == 30 || cell.type == 31 ? 0.7 : 1.6 / (order * order)));
  }
}

TEST_CASE("a curved cell and its mirror image are joined, and so are their own pieces") {
  for (const ReferenceCell& cell : reference_cells()) {
    if (cell.shape.corners == 5) continue;
    INFO("type ", cell.type, " with ", cell.count, " nodes");
    const Nodes image = mapped(cell.nodes(), [](Point p) { return Point{p[0], -p[1], p[2]}; });
    const CellTable flat = table_of(cell.type, cell.nodes());
    std::size_t on_mirror = 0;
    std::size_t inside = 0;
    for (std::size_t rank = 0; rank < flat.size(); ++rank) {
      const LinearCell piece = flat.cell(rank);
      for (std::size_t f = 0; f < 6; ++f) {
        const CellFace& face = faces_of(piece.shape, flat.dimension)[f];
        if (face.size == 0 || !flat.is_open(rank, f)) continue;
        Point sum{};
        for (std::size_t i = 0; i < face.size; ++i)
          sum = sum + flat.world_position(piece.points[face.corners[i]]);
        const auto [x, y, z] = 1 / (cell.width * static_cast<double>(face.size)) * sum;
        const auto is_among = [](double value, std::initializer_list<double> all) {
          return std::ranges::any_of(all, [&](double v) { return std::abs(v - value) < 1e-6; });
        };
        const double slanted = x + y + (cell.shape.linear_type == 10 ? z : 0);
        if (is_among(0, {y})) ++on_mirror;
        if (!is_among(0, {x, y, flat.dimension == 3 ? z : 1}) && !is_among(1, {x, y, z, slanted}))
          ++inside;
      }
    }
    CHECK(inside == 0);
    LooseCells pair;
    pair.add(cell.type, mapped(cell.nodes(), bent)).add(cell.type, mapped(image, bent));
    CHECK(pair.table().open_faces == 2 * (flat.open_faces - on_mirror));
  }
}

TEST_CASE("serendipity cells of different shapes derive the same centre for a curved face") {
  // The pyramid stands on the cube, the wedge leans on its side, and a tetrahedron on the wedge's
  // end.
  const auto on_top = [](Point p) { return bent({p[1] / 2, 2 - p[0] / 2, 2 + p[2] / 2}); };
  const auto beside = [](Point p) { return bent({p[2], -p[1], p[0]}); };
  const auto on_end = [](Point p) { return bent({2 + p[2], -p[0], p[1]}); };
  LooseCells cells;
  cells.add(25, mapped(nodes_of(25, 20), bent)).add(27, mapped(nodes_of(27, 13), on_top));
  cells.add(26, mapped(nodes_of(26, 15), beside)).add(24, mapped(nodes_of(24, 10), on_end));
  const CellTable table = cells.table();
  CHECK(table.open_faces == 4 * (6 + 5 + 5 + 4 - 2 * 3));
  CHECK(table.tangled_cells == 0);

  cells = {};
  cells.add(29, mapped(nodes_of(29, 27), bent)).add(37, mapped(nodes_of(37, 19), on_top));
  CHECK(cells.table().open_faces == 5 * 4 + 4 * 6);
}

TEST_CASE("Lagrange hexahedra and wedges may have the order of nodes of older VTK") {
  Nodes nodes = nodes_of(72, 27);
  std::swap(nodes[18], nodes[19]);
  check_fills(table_of(72, nodes), 8);
  nodes = nodes_of(72, 64);
  std::swap_ranges(&nodes[28], &nodes[30], &nodes[30]);
  check_fills(table_of(72, nodes), 27);
  nodes = nodes_of(73, 75);
  for (const std::size_t row : {57U, 60U, 63U}) std::swap(nodes[row], nodes[row + 2]);
  check_fills(table_of(73, nodes), 32);
}

TEST_CASE("a polygon is filled whatever its shape, its first corner and its way round") {
  const Nodes keyhole{{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                      {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
  const Nodes closed{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}};
  Nodes spiral;
  for (int i = -40; i < 40; ++i) {
    const double angle = 0.4 * std::abs(i);
    spiral.push_back((3 + angle + (i < 0 ? 3 : 0)) * Point{std::cos(angle), std::sin(angle), 0});
  }
  const auto tilted = [](Point p) { return Point{0.6 * p[0], 1e-3 * p[1] + 5, 0.8 * p[0]}; };
  for (Nodes ring : {dart, short_ell, long_ell, horseshoe, keyhole, closed, spiral}) {
    INFO(ring.size(), " corners");
    for (std::size_t turn = 0; turn < 6; ++turn) {
      std::rotate(ring.begin(), ring.begin() + 1, ring.end());
      if (turn == 3) std::ranges::reverse(ring);
      check_fills(table_of(7, ring), area_of(ring));
      check_fills(table_of(7, mapped(ring, tilted)), 1e-3 * area_of(ring));
    }
  }
  CHECK(table_of(7, horseshoe).open_faces == horseshoe.size());
  CHECK(table_of(7, closed).size() == 1);
  CHECK(table_of(7, {{0, 0, 0}, {3, 0, 0}, {0, 1, 0}, {1, 1, 0}}).tangled_cells == 1);
}

TEST_CASE("a quadratic polygon goes through its middle nodes") {
  const Nodes nodes{{0, 0, 0},  {2, 0, 0}, {2, 2, 0}, {0, 2, 0},
                    {1, -1, 0}, {2, 1, 0}, {1, 2, 0}, {0.5, 1, 0}};
  check_fills(table_of(36, nodes), 4 + 1 - 0.5);
}

TEST_CASE("a prism matches a polyhedron on its end, even a concave and thin one") {
  const Nodes pentagon{{0, 0, 0}, {2, 0, 0}, {3, 2, 0}, {1, 3, 0}, {-1, 1, 0}};
  for (const Nodes& ring : {pentagon, dart, short_ell, long_ell}) {
    for (const double height : {1.0, 1e-3}) {
      INFO(ring.size(), " sides, area ", area_of(ring), ", height ", height);
      // The upper cell starts at another corner, and its faces go either way round.
      Nodes other = ring;
      std::rotate(other.begin(), other.begin() + 1, other.end());
      auto faces = prism_faces(ring.size());
      for (const std::size_t face : {0U, 3U, 4U}) std::ranges::reverse(faces[face]);
      LooseCells cells;
      const Nodes lower = extruded(ring, -height, 0);
      if (ring.size() == 4) cells.add_polyhedron(lower, prism_faces(4));
      if (ring.size() > 4) cells.add(ring.size() == 5 ? 15 : 16, lower);
      const std::size_t alone = cells.table().open_faces;
      const CellTable table = cells.add_polyhedron(extruded(other, 0, height), faces).table();
      check_fills(table, 2 * height * area_of(ring));
      CHECK(table.open_faces == alone + ring.size());
    }
  }
}

TEST_CASE("a polyhedron that no point sees whole counts as tangled") {
  LooseCells cells;
  cells.add_polyhedron(extruded(horseshoe, 0, 1), prism_faces(horseshoe.size()));
  CHECK(cells.table().tangled_cells == 1);
}

TEST_CASE("cells that cannot be cut are refused") {
  check_refusal([] { table_of(76, nodes_of(22, 6)); }, {"cell 0", "type 76", "Tessellate"});
  check_refusal([] { table_of(70, nodes_of(30, 6)); }, {"6 points", "Lagrange quad", "one order"});
  check_refusal([] { table_of(24, nodes_of(71, 15)); }, {"15 points", "quadratic tetrahedron"});
  Nodes comb{{0, -1, 0}};
  for (int i = 6000; i > 0; --i) comb.push_back({1.0 * i, 1.0 * (i % 2), 0});
  check_refusal([&] { table_of(7, comb); }, {"6001 corners", "5000", "Triangulate"});
}
