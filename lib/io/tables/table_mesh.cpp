#include "io/tables/table_mesh.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "clabi/error.hpp"
#include "io/meshes/lattice_order.hpp"

namespace clabi::detail {
namespace {

Mesh lattice_of_points(const std::array<std::size_t, 3>& shape, std::vector<Point> points) {
  const auto owner = std::make_shared<const std::vector<Point>>(std::move(points));
  return Mesh::view(CurvilinearGrid{shape, std::span<const Point>(*owner)}, owner);
}

Mesh elements_on_points(ListedCells cells, std::vector<Point> points) {
  const auto owner = std::make_shared<const std::pair<ListedCells, std::vector<Point>>>(
      std::move(cells), std::move(points));
  const auto& [types, offsets, connectivity] = owner->first;
  return Mesh::view(
      UnstructuredGrid{std::span<const Point>(owner->second), types, offsets, connectivity}, owner);
}

bool names_index(const Column& column, std::size_t index) {
  const std::string letter{"ijk"[index]};
  return column.is_numeric && column.centering == Centering::points &&
         is_one_of(name_key(column.name),
                   {letter, letter + "index", "index" + letter, std::string{'i', "xyz"[index]}});
}

/// A column's values, counted from the least. It is empty unless all are whole, since k is also the
/// name of the turbulent energy.
std::vector<std::size_t> indices_in(const PlacedRows& rows, std::size_t column) {
  std::vector<double> values;
  rows.scan(column, [&](const Point&, double value, std::uint64_t) { values.push_back(value); });
  const auto is_whole = [](double value) {
    return std::abs(value) < 1e9 && value == std::floor(value);
  };
  if (values.empty() || !std::ranges::all_of(values, is_whole)) return {};
  const double least = std::ranges::min(values);
  std::vector<std::size_t> indices;
  for (const double value : values) indices.push_back(static_cast<std::size_t>(value - least));
  return indices;
}

}  // namespace

std::vector<Point> positions_of(const PlacedRows& rows) {
  std::vector<Point> points;
  rows.scan({}, [&](const Point& position, double, std::uint64_t) { points.push_back(position); });
  return points;
}

bool has_sound_cells(const PlacedRows& rows) {
  const auto shape = rows.table->ordered_shape;
  const std::vector<Point> points = positions_of(rows);
  return shape && points.size() == (*shape)[0] * (*shape)[1] * (*shape)[2] &&
         is_untangled(*shape, [&](std::size_t i) { return points[i]; });
}

std::optional<TableMesh> declared_mesh(const PlacedRows& rows) {
  Table& table = *rows.table;
  if (table.has_elements && !rows.filters.empty()) {
    throw InputError(failure(
        "bad_selection", "the nodes of finite elements cannot be chosen by a column; leave out {}",
        Option{"select"}));
  }
  if (table.has_elements) return {{elements_on_points(table.read_elements(), positions_of(rows))}};
  const auto shape = table.ordered_shape;
  if (!shape || std::ranges::count(*shape, 1) > 1 || !rows.filters.empty()) return std::nullopt;
  return {{lattice_of_points(*shape, positions_of(rows))}};
}

std::optional<TableMesh> indexed_mesh(const PlacedRows& rows) {
  const std::vector<Column>& columns = rows.table->columns;
  std::array<std::size_t, 3> shape{1, 1, 1};
  std::vector<std::size_t> places;
  std::size_t stride = 1;
  for (std::size_t index = 0; index < 3; stride *= shape[index++]) {
    const auto column =
        std::ranges::find_if(columns, [&](const Column& c) { return names_index(c, index); });
    // The rows may have all their places before a k of whole numbers that is no index.
    if (column == columns.end() || column->fault || stride == places.size()) continue;
    const auto indices = indices_in(rows, static_cast<std::size_t>(column - columns.begin()));
    if (indices.empty()) continue;
    shape[index] = std::ranges::max(indices) + 1;
    if (shape[index] > indices.size() / stride) return std::nullopt;
    places.resize(indices.size());
    for (std::size_t row = 0; row < indices.size(); ++row) places[row] += indices[row] * stride;
  }
  if (std::ranges::count(shape, 1) > 1 || stride != places.size()) return std::nullopt;
  std::vector<bool> is_taken(places.size());
  for (const std::size_t place : places) is_taken[place] = true;
  if (std::ranges::find(is_taken, false) != is_taken.end()) return std::nullopt;
  std::vector<Point> points(places.size());
  std::size_t row = 0;
  rows.scan({}, [&](const Point& position, double, std::uint64_t) {
    points[places.at(row++)] = position;
  });
  return {{lattice_of_points(shape, std::move(points)), std::move(places)}};
}

std::optional<TableMesh> ordered_mesh(const PlacedRows& rows, bool needs_volume) {
  std::vector<Point> points = positions_of(rows);
  const auto shape = find_lattice_order(points);
  if (!shape || (needs_volume && (*shape)[2] == 1)) return std::nullopt;
  const auto counts = std::span(*shape).first((*shape)[2] > 1 ? 3 : 2);
  rows.table->messages.push_back(
      warning("lattice_guessed",
              "by their order, the rows are taken for a curvilinear grid of {} points; columns "
              "i, j and k would say so for certain",
              fmt::to_string(fmt::join(counts, " x "))));
  return {{lattice_of_points(*shape, std::move(points))}};
}

}  // namespace clabi::detail
