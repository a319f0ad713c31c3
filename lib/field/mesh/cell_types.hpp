#pragma once

// What is known of each of VTK's types of cell.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clabi::detail {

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
};

/// Gives null for a type that cannot be traced.
const CellTypeInfo* find_cell_type(std::int64_t number);

}  // namespace clabi::detail
