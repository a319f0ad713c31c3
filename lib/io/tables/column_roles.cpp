#include "io/tables/column_roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/bytes/input_file.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/coordinates/component_names.hpp"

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
  if (!found[0] || polar_axes_among(others)) return std::nullopt;
  return found;
}

}  // namespace

AxisColumns table_coordinates(Table& table, std::optional<Coordinates> asked) {
  if (table.header_fault) throw InputError(*table.header_fault);
  pass_over_copied_coordinates(table);
  if (const auto plane = axisymmetric_plane(table.columns)) return *plane;
  const AxisColumns found = find_coordinates(table.columns);
  std::vector<std::string> names;
  for (const Column& column : table.columns) names.push_back(column.name);
  const std::optional<NamedAxes> polar = polar_axes_among(names);
  // Polar names count only without x and y, beside which r and theta are often saved.
  if (present_columns(found).size() < 2) return polar.value_or(AxisColumns{});
  if (!polar || found[0] != (*polar)[0] || found[2] || asked == Coordinates::lonlat) return found;
  // Beside longitude and latitude, r may be a humidity.
  std::vector<ArrayInfo> arrays;
  for (const std::string& name : names) arrays.push_back({name});
  const auto is_whole = [](const PolarSet& set) { return set.arrays.size() == 3; };
  const bool has_radius = asked == Coordinates::spherical ||
                          names[(*polar)[2].value()].size() > 1 ||
                          std::ranges::any_of(polar_sets(arrays), is_whole);
  return has_radius ? *polar : found;
}

std::array<std::string, 3> axis_names_of(const Table& table, const AxisColumns& axes) {
  std::array<std::string, 3> names;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axes[axis]) names[axis] = table.columns[*axes[axis]].name;
  }
  return names;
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
