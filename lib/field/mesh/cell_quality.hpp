#pragma once

// Judges a linear cell by the positions of its corners.

#include "field/mesh/cell_table.hpp"

namespace clabi::detail {

/// The positions of a cell's corners, by their codes.
using CornerPositions = std::array<Point, 8>;

CornerPositions corner_positions(const CellTable& table, const LinearCell& cell);
Point centre_of(const CornerPositions& corners, unsigned corner_set);

struct CellQuality {
  /// The mean of the Jacobian's determinant at the corners. On a surface it is not negative.
  double jacobian = 0;
  /// The cell has no volume or area that floats could tell from none.
  bool is_flat = false;
  /// The determinant has the other sign at some corner.
  bool is_tangled = false;
  bool has_collapsed_edge = false;
  /// The shortest edge that is not collapsed.
  double shortest_edge = 0;
};

CellQuality judge_cell(const CornerPositions& corners, CellShape shape, int dimension);

/// Gives the simpler shape that a cell with collapsed edges really has, such as the wedge beside a
/// polar grid's axis. Its coordinates have no singular point. Other cells come back unchanged.
LinearCell without_collapsed_edges(const LinearCell& cell, const CornerPositions& corners,
                                   int dimension);

}  // namespace clabi::detail
