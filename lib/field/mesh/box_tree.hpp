#pragma once

#include "field/mesh/cell_table.hpp"

namespace clabi::detail {

/// Fills the table's boxes. Its cells must be in their order along the curve.
void build_box_tree(CellTable& table);

}  // namespace clabi::detail
