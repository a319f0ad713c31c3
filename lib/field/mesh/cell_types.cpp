#include "field/mesh/cell_types.hpp"

#include <array>

namespace clabi::detail {
namespace {

bool any_count(std::size_t /*nodes*/) { return true; }
bool even_count(std::size_t nodes) { return nodes % 2 == 0; }

constexpr CellTypeInfo quadratic_type(int number, std::string_view name, NodeLattice lattice,
                                      std::size_t nodes) {
  const int dimension = lattice == NodeLattice::triangle || lattice == NodeLattice::quad ? 2 : 3;
  return {number, name, dimension, nodes, nullptr, lattice == NodeLattice::tetrahedron, lattice};
}

template <NodeLattice Lattice>
constexpr CellTypeInfo lagrange_type(int number, std::string_view name) {
  CellTypeInfo type = quadratic_type(number, name, Lattice, 0);
  type.admits = [](std::size_t nodes) {
    return has_triangle_centres(Lattice, nodes) || lagrange_order(Lattice, nodes) > 0;
  };
  return type;
}

constexpr auto cell_types = std::to_array<CellTypeInfo>({
    {0, "empty cell", 0, 0, any_count},
    {1, "vertex", 0, 1},
    {2, "poly-vertex", 0, 0, any_count},
    {3, "line", 1, 2},
    {4, "polyline", 1, 0, any_count},
    {5, "triangle", 2, 3},
    {6, "triangle strip", 2, 0, any_count},
    {7, "polygon", 2, 0, any_count},
    {8, "pixel", 2, 4},
    {9, "quad", 2, 4},
    {10, "tetrahedron", 3, 4, nullptr, true},
    {11, "voxel", 3, 8},
    {12, "hexahedron", 3, 8},
    {13, "wedge", 3, 6},
    {14, "pyramid", 3, 5},
    {15, "pentagonal prism", 3, 10},
    {16, "hexagonal prism", 3, 12},
    {21, "quadratic edge", 1, 3},
    quadratic_type(22, "quadratic triangle", NodeLattice::triangle, 6),
    quadratic_type(23, "quadratic quad", NodeLattice::quad, 8),
    quadratic_type(24, "quadratic tetrahedron", NodeLattice::tetrahedron, 10),
    quadratic_type(25, "quadratic hexahedron", NodeLattice::hexahedron, 20),
    quadratic_type(26, "quadratic wedge", NodeLattice::wedge, 15),
    quadratic_type(27, "quadratic pyramid", NodeLattice::pyramid, 13),
    quadratic_type(28, "biquadratic quad", NodeLattice::quad, 9),
    quadratic_type(29, "triquadratic hexahedron", NodeLattice::hexahedron, 27),
    quadratic_type(30, "quadratic-linear quad", NodeLattice::quad, 6),
    quadratic_type(31, "quadratic-linear wedge", NodeLattice::wedge, 12),
    quadratic_type(32, "biquadratic-quadratic wedge", NodeLattice::wedge, 18),
    quadratic_type(33, "biquadratic-quadratic hexahedron", NodeLattice::hexahedron, 24),
    quadratic_type(34, "biquadratic triangle", NodeLattice::triangle, 7),
    {35, "cubic line", 1, 4},
    {36, "quadratic polygon", 2, 0, even_count},
    quadratic_type(37, "triquadratic pyramid", NodeLattice::pyramid, 19),
    {42, "polyhedron", 3, 0, any_count},
    {68, "Lagrange curve", 1, 0, any_count},
    lagrange_type<NodeLattice::triangle>(69, "Lagrange triangle"),
    lagrange_type<NodeLattice::quad>(70, "Lagrange quad"),
    lagrange_type<NodeLattice::tetrahedron>(71, "Lagrange tetrahedron"),
    lagrange_type<NodeLattice::hexahedron>(72, "Lagrange hexahedron"),
    lagrange_type<NodeLattice::wedge>(73, "Lagrange wedge"),
    {75, "Bezier curve", 1, 0, any_count},
});

constexpr auto types_by_number = [] {
  std::array<const CellTypeInfo*, 256> table{};
  for (const CellTypeInfo& type : cell_types) table[static_cast<std::size_t>(type.number)] = &type;
  return table;
}();

std::size_t nodes_of_order(NodeLattice lattice, std::size_t order) {
  const std::size_t row = order + 1;
  const std::size_t triangle = row * (row + 1) / 2;
  switch (lattice) {
    case NodeLattice::triangle: return triangle;
    case NodeLattice::quad: return row * row;
    case NodeLattice::tetrahedron: return triangle * (row + 2) / 3;
    case NodeLattice::wedge: return triangle * row;
    case NodeLattice::pyramid: return triangle * (2 * row + 1) / 3;
    default: return row * row * row;
  }
}

}  // namespace

const CellTypeInfo* find_cell_type(std::int64_t number) {
  const auto index = static_cast<std::uint64_t>(number);
  return index < types_by_number.size() ? types_by_number[index] : nullptr;
}

std::size_t lagrange_order(NodeLattice lattice, std::size_t nodes) {
  std::size_t order = 1;
  while (nodes_of_order(lattice, order) < nodes) ++order;
  return nodes_of_order(lattice, order) == nodes ? order : 0;
}

bool has_triangle_centres(NodeLattice lattice, std::size_t nodes) {
  switch (lattice) {
    case NodeLattice::triangle: return nodes == 7;
    case NodeLattice::tetrahedron: return nodes == 15;
    case NodeLattice::wedge: return nodes == 21;
    case NodeLattice::pyramid: return nodes == 19;
    default: return false;
  }
}

}  // namespace clabi::detail
