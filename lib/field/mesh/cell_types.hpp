#pragma once

// What is known of each of VTK's types of cell.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clabi::detail {

/// The shape of the lattice on which the nodes of a quadratic or a Lagrange cell lie.
enum class NodeLattice : std::uint8_t {
  none,
  triangle,
  quad,
  tetrahedron,
  hexahedron,
  wedge,
  pyramid,
};

struct CellTypeInfo {
  /// VTK's number.
  int number = 0;
  std::string_view name;
  int dimension = 0;
  /// The number of nodes, or 0 if it varies.
  std::size_t nodes = 0;
  /// For a type whose number of nodes varies, says whether a cell can have this many.
  bool (*admits)(std::size_t nodes) = nullptr;
  /// The cell is cut into tetrahedra alone.
  bool is_tetrahedral = false;
  NodeLattice lattice = NodeLattice::none;
};

/// Gives null for a type that cannot be traced.
const CellTypeInfo* find_cell_type(std::int64_t number);

/// Gives the order of the Lagrange cell that fills a lattice with this many nodes, or else 0.
std::size_t lagrange_order(NodeLattice lattice, std::size_t nodes);

/// Says whether a quadratic cell with this many nodes has one amid each triangular face.
bool has_triangle_centres(NodeLattice lattice, std::size_t nodes);

}  // namespace clabi::detail
