#include "io/tables/table_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/tables/column_roles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string titles_of(const Table& table, const AxisColumns& coordinates) {
  std::vector<std::string> titles;
  for (const std::size_t column : present_columns(coordinates)) {
    titles.push_back(table.title_of(column));
  }
  return fmt::to_string(fmt::join(titles, ", "));
}

/// How many rows there are for each place.
double rows_per_place(const PlacedRows& rows) {
  std::vector<Point> points = positions_of(rows);
  std::ranges::sort(points);
  const auto places = std::unique(points.begin(), points.end()) - points.begin();
  return places == 0 ? 0 : static_cast<double>(points.size()) / static_cast<double>(places);
}

[[noreturn]] void refuse_scattered(const PlacedRows& rows, const Survey& survey, bool is_named) {
  if (survey.rows == 0)
    throw InputError(failure("no_rows", "no row has all that {} asks for", Option{"select"}));
  std::vector<std::size_t> counts;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (rows.coordinates[axis]) counts.push_back(survey.values[axis].size());
  }
  const std::string evidence =
      fmt::format("{} rows have {} different values in columns {}", survey.rows,
                  fmt::join(counts, " x "), titles_of(*rows.table, rows.coordinates));
  throw InputError(failure(
      "scattered_points",
      "the points are scattered, and nothing says which of them make a cell: {}, and are not in "
      "the order of a curvilinear grid; {}give each row its place in such a grid with columns i, j "
      "and k, save the mesh with its cells, or resample it, as with scipy.interpolate.griddata",
      evidence,
      is_named ? Message{}
               : phrase("if those are not the coordinates, name x, y and z in a header or with {}, "
                        "or else ",
                        Option{"columns"})));
}

class GridFinder {
 public:
  GridFinder(Table& table, const ReadOptions& options) : table_(table), options_(options) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const bool is_selected = std::ranges::any_of(options.select, [&](const auto& asked) {
        return lower_case(asked.first) == lower_case(table.columns[i].name) &&
               !table.dimensions.contains(lower_case(asked.first));
      });
      if (is_selected && is_on_points(i)) select_by(i, values_of(i));
    }
  }

  TableGrid find() {
    const AxisColumns named = table_coordinates(table_, options_.coordinates);
    const std::vector<std::size_t> columns = present_columns(named);
    if (columns.empty()) return find_by_place();
    if (!std::ranges::all_of(columns, [&](std::size_t i) { return is_on_points(i); })) {
      throw InputError(failure("bad_table",
                               "the coordinates {} must be given at points, and not on cells",
                               titles_of(table_, named)));
    }
    PlacedRows rows{&table_, named, filters_};
    if (needs_declared_mesh()) return with_mesh(rows, declared_mesh(rows));
    Survey survey(rows);
    if (select_first_time(static_cast<double>(survey.rows) / survey.points())) {
      rows.filters = filters_;
      survey = Survey(rows);
    }
    std::optional<RowLattice> lattice = lattice_of(rows, survey);
    if (lattice) {
      // Rows that leave holes in a lattice along the axes may fill that of their own indices.
      auto indexed =
          lattice->holes > 0 && !is_on_the_globe(rows) ? indexed_mesh(rows) : std::nullopt;
      return indexed ? with_mesh(rows, std::move(indexed)) : TableGrid{rows, std::move(*lattice)};
    }
    std::optional<TableMesh> mesh = declared_mesh(rows);
    if (!mesh && select_first_time(std::floor(rows_per_place(rows)))) rows.filters = filters_;
    if (!mesh) mesh = indexed_mesh(rows);
    if (!mesh) mesh = ordered_mesh(rows, false);
    if (!mesh) refuse_scattered(rows, survey, true);
    return with_mesh(rows, std::move(mesh));
  }

 private:
  bool needs_declared_mesh() const {
    return table_.has_elements || (table_.is_one_of_blocks && filters_.empty());
  }

  bool is_on_the_globe(const PlacedRows& rows) const {
    return is_geographic(table_.columns[present_columns(rows.coordinates).front()].name);
  }

  TableGrid with_mesh(const PlacedRows& rows, std::optional<TableMesh> mesh) const {
    if (is_on_the_globe(rows))
      throw InputError(curvilinear_grid("its longitudes and latitudes make no lattice"));
    return {rows, {}, std::move(mesh)};
  }

  bool is_on_points(std::size_t column) const {
    return table_.columns[column].centering == Centering::points;
  }

  std::optional<RowLattice> lattice_of(const PlacedRows& rows, const Survey& survey) const {
    std::optional<RowLattice> lattice = find_lattice(rows, survey);
    if (!lattice || !table_.ordered_shape || !filters_.empty()) return lattice;
    if (lattice->holes > 0) return std::nullopt;
    // Thin layers that are not quite level may have been joined into one line of the lattice.
    return lattice->repeats > 0 && has_sound_cells(rows) ? std::nullopt : lattice;
  }

  std::vector<double> values_of(std::size_t column) {
    DistinctValues distinct;
    table_.scan(std::array{column}, [&](std::span<const double> values, std::uint64_t line) {
      check_position(table_, std::array{column}, values, line);
      distinct.add(values[0]);
    });
    return distinct.sorted();
  }

  /// Keeps the rows with one of the column's `values`.
  void select_by(std::size_t column, const std::vector<double>& values) {
    if (values.empty()) return;
    const std::string& name = table_.columns[column].name;
    table_.dimensions[name] = values.size();
    if (is_time(name)) table_.times = {name, values.size(), values, table_.columns[column].unit};
    filters_.push_back({column, values[selected_index(options_, name, values.size()).value_or(0)]});
  }

  bool select_first_time(double rows_per_point) {
    for (std::size_t i = 0; i < table_.columns.size() && rows_per_point > 1; ++i) {
      const Column& column = table_.columns[i];
      if (!is_time(column.name) || !column.is_numeric || !is_on_points(i) ||
          table_.dimensions.contains(column.name)) {
        continue;
      }
      const std::vector<double> times = values_of(i);
      // T may be a temperature, which has far more values.
      if (times.size() < 2 || static_cast<double>(times.size()) > 2 * rows_per_point) return false;
      select_by(i, times);
      table_.messages.push_back(first_of_several(column.name, times.size()));
      return true;
    }
    return false;
  }

  /// The third column is z if it makes a lattice with the first two. Where it never changes, only
  /// the count of columns speaks for it.
  TableGrid find_by_place() {
    std::vector<std::size_t> columns = plain_columns(table_);
    if (columns.size() > 4 && counts_rows(table_, columns.front())) columns.erase(columns.begin());
    if (columns.size() < 4) {
      for (const Column& column : table_.columns) {
        if (column.fault) throw InputError(*column.fault);
      }
      throw InputError(failure(
          "no_vectors",
          "the table has {} columns of numbers, and so no vectors; a field needs x, y, u and v, or "
          "x, y, z, u, v and w",
          columns.size()));
    }
    TableGrid found = grid_in_first_columns(
        {&table_, {columns[0], columns[1], columns[2]}, filters_}, columns.size());
    warn_of_guess(found.rows.coordinates);
    found.following.assign(columns.begin() + (found.rows.coordinates[2] ? 3 : 2), columns.end());
    return found;
  }

  TableGrid grid_in_first_columns(const PlacedRows& space, std::size_t columns) {
    PlacedRows plane = space;
    plane.coordinates[2].reset();
    const PlacedRows& declared = table_.fills_a_volume ? space : plane;
    if (needs_declared_mesh()) return {declared, {}, declared_mesh(declared)};
    const bool may_have_z = is_finite_throughout(space.coordinates[2].value());
    std::optional<RowLattice> lattice =
        may_have_z ? lattice_of(space, Survey(space)) : std::nullopt;
    if (lattice && (lattice->shape()[2] > 1 || columns >= 6)) return {space, std::move(*lattice)};
    const Survey survey(plane);
    lattice = lattice_of(plane, survey);
    // The layers of a volume that follows a terrain lie on one lattice of x and y.
    if (lattice && lattice->repeats == 0) return {plane, std::move(*lattice)};
    if (auto mesh = declared_mesh(declared)) return {declared, {}, std::move(mesh)};
    if (auto mesh = may_have_z && columns >= 5 ? ordered_mesh(space, true) : std::nullopt)
      return {space, {}, std::move(mesh)};
    if (lattice) return {plane, std::move(*lattice)};
    if (auto mesh = ordered_mesh(plane, false)) return {plane, {}, std::move(mesh)};
    refuse_scattered(plane, survey, false);
  }

  void warn_of_guess(const AxisColumns& coordinates) {
    std::string cause = table_.has_header() ? "the header does not name the coordinates"
                                            : "the table has no header";
    if (const auto& title = table_.title) {
      cause = fmt::format("line {}, {}, does not give each column a name", title->number,
                          quote(title->text));
    }
    table_.messages.push_back(warning(
        "columns_guessed", "{}, so columns {} are taken for {}; {} names them all, as in x,y,p,u,v",
        cause, titles_of(table_, coordinates), coordinates[2] ? "x, y, z" : "x, y",
        Option{"columns"}));
  }

  bool is_finite_throughout(std::size_t column) {
    bool is_finite = true;
    table_.scan(std::array{column}, [&](std::span<const double> values, std::uint64_t) {
      is_finite = is_finite && std::isfinite(values[0]);
    });
    return is_finite;
  }

  Table& table_;
  const ReadOptions& options_;
  std::vector<RowFilter> filters_;
};

}  // namespace

TableGrid find_table_grid(Table& table, const ReadOptions& options) {
  return GridFinder(table, options).find();
}

}  // namespace clabi::detail
