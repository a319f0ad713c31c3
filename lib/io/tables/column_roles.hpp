#pragma once

// Which of a table's columns are positions.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/tables/column_names.hpp"

namespace clabi::detail {

/// The columns that are named as coordinates: two, three or none. Polar ones are in the order of
/// polar_axes_among, and a coordinate may be given twice. Throws InputError if the header does not
/// fit the rows.
AxisColumns table_coordinates(Table& table, std::optional<Coordinates> asked);

std::array<std::string, 3> axis_names_of(const Table& table, const AxisColumns& axes);

/// The columns of the axes that have one, in the order x, y, z.
std::vector<std::size_t> present_columns(const AxisColumns& axes);

/// The columns of numbers on points, but for those that are named as counting the rows.
std::vector<std::size_t> plain_columns(const Table& table);

/// Whether a column goes 0, 1, 2 or 1, 2, 3 to its end.
bool counts_rows(Table& table, std::size_t column);

/// Throws InputError unless a row's `values` in these `columns` are finite.
void check_position(const Table& table, std::span<const std::size_t> columns,
                    std::span<const double> values, std::uint64_t line);

}  // namespace clabi::detail
