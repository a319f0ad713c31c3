#include "io/tables/column_roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/bytes/input_file.hpp"
#include "io/fields/refusals.hpp"

namespace clabi::detail {

namespace {

/// Whether two columns hold the same numbers, as far as a float can tell.
bool are_copies(Table& table, std::size_t one, std::size_t other) {
  double size = 0;
  double difference = 0;
  table.scan(std::array{one, other}, [&](std::span<const double> values, std::uint64_t) {
    size = std::max(size, std::abs(values[0]));
    difference = std::max(difference, std::abs(values[0] - values[1]));
  });
  return difference <= 1e-6 * size;
}

/// Fluent writes the coordinates a second time if they are among the chosen variables.
void pass_over_copied_coordinates(Table& table) {
  std::map<std::string, std::size_t> firsts;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    Column& column = table.columns[i];
    if (!coordinate_axis(column.name) || column.centering != Centering::points) continue;
    const std::size_t first = firsts.try_emplace(column.label, i).first->second;
    if (first != i && are_copies(table, first, i)) column = {{}, {}, {}, false};
  }
}

/// The columns r and z, as x and z, if no angle is named beside them.
std::optional<AxisColumns> axisymmetric_plane(std::span<const Column> columns) {
  AxisColumns found = find_coordinates(columns);
  if (found[0] || found[1] || !found[2]) return std::nullopt;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!found[0] && is_radius(columns[i].name)) found[0] = i;
    if (found[2] != i) others.push_back(columns[i].name);
  }
  if (!found[0] || !curved_system_of(others).empty()) return std::nullopt;
  return found;
}

}  // namespace

AxisColumns table_coordinates(Table& table) {
  if (table.header_fault) throw InputError(*table.header_fault);
  pass_over_copied_coordinates(table);
  if (const auto plane = axisymmetric_plane(table.columns)) return *plane;
  return named_coordinates(table.columns);
}

AxisColumns named_coordinates(std::span<const Column> columns) {
  const AxisColumns found = find_coordinates(columns);
  if (present_columns(found).size() > 1) return found;
  // Polar names count only now, since r and theta are often saved beside x and y.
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
