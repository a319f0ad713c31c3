#pragma once

#include <cstdint>
#include <vector>

#include "field/mesh/cell_table.hpp"

namespace clabi::detail {

/// What is known of a cell while its table is built.
enum CellFlag : std::uint8_t {
  flat_cell = 1,
  tangled_cell = 2,
  left_handed_cell = 4,
  /// Some face's twin lies on the same side of it as the cell does.
  folded_cell = 8,
};

/// Fills the table's same_points.
void find_same_points(CellTable& table);

/// Links the faces whose corners lie at the same places, and whose cells lie on either side. A cell
/// that is folded over two of its neighbours is flagged as tangled.
void link_twins(CellTable& table, std::vector<std::uint8_t>& flags);

}  // namespace clabi::detail
