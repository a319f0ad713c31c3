#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/tables/lattice.hpp"
#include "io/tables/table_mesh.hpp"

namespace clabi::detail {

/// Which columns and rows of a table make a grid, and that grid.
struct TableGrid {
  PlacedRows rows;
  /// Empty if there is a mesh.
  RowLattice lattice{};
  std::optional<TableMesh> mesh{};
  /// Where no names say which are the coordinates: the columns that come after those taken.
  std::vector<std::size_t> following{};
};

/// Adds to the table's dimensions and notes. Throws InputError if the rows make no grid.
TableGrid find_table_grid(Table& table, const ReadOptions& options);

}  // namespace clabi::detail
