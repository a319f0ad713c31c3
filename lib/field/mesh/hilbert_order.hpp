#pragma once

#include <cstdint>
#include <span>

#include "field/mesh/cell_table.hpp"

namespace clabi::detail {

/// Sorts the table's cells along a Hilbert curve, so that any run of them is compact in space, and
/// drops those that are flagged. It must come before their twins are found. Each cell's flags move
/// with it.
void sort_along_curve(CellTable& table, std::vector<std::uint8_t>& flags, std::uint8_t dropped);

/// Numbers the points in the order in which the cells use them, and drops the rest.
void renumber_points(CellTable& table);

}  // namespace clabi::detail
