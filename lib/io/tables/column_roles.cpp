#include "io/tables/column_roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/bytes/input_file.hpp"
#include "io/fields/refusals.hpp"

namespace clabi::detail {

AxisColumns named_coordinates(std::span<const Column> columns) {
  const AxisColumns found = find_coordinates(columns);
  if (present_columns(found).size() > 1) return found;
  // Only now, since r and theta are often saved beside x and y.
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  const std::string_view system = curved_system_of(names);
  if (system.empty()) return {};
  throw InputError(
      curved_coordinates(system, "it names " + quote(fmt::to_string(fmt::join(names, ", ")))));
}

std::vector<std::size_t> present_columns(const AxisColumns& axes) {
  std::vector<std::size_t> columns;
  for (const std::optional<std::size_t>& column : axes) {
    if (column) columns.push_back(*column);
  }
  return columns;
}

std::vector<std::size_t> plain_columns(const Table& table) {
  const bool has_header = table.has_header();
  std::vector<std::size_t> plain;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    const bool is_index = has_header && is_one_of(name_key(column.name),
                                                  {"", "#", "n", "no", "nr", "id", "index", "row",
                                                   "seed", "point", "node", "unnamed0"});
    if (column.is_numeric && column.centering == Centering::points && !is_index) plain.push_back(i);
  }
  return plain;
}

bool counts_rows(Table& table, std::size_t column) {
  double rows = 0;
  double first = 0;
  bool counts = true;
  table.scan(std::array{column}, [&](std::span<const double> values, std::uint64_t) {
    if (rows == 0) first = values[0];
    counts = counts && values[0] == first + rows;
    ++rows;
  });
  return counts && rows > 1 && (first == 0 || first == 1);
}

void check_position(const Table& table, std::span<const std::size_t> columns,
                    std::span<const double> values, std::uint64_t line) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) continue;
    table.fail(line, fmt::format("the coordinate in column {} is {}; give it, or remove the row",
                                 table.title_of(columns[i]),
                                 std::isnan(values[i]) ? "missing" : "infinite"));
  }
}

}  // namespace clabi::detail
