#include "io/tables/table_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"
#include "io/bytes/input_file.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/mask.hpp"
#include "io/fields/selection.hpp"
#include "io/fields/units.hpp"
#include "io/tables/column_roles.hpp"
#include "io/tables/table_flags.hpp"
#include "io/tables/table_grid.hpp"
#include "io/tecplot/tecplot.hpp"
#include "io/tecplot/tecplot_outline.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// A column goes by its name without the unit, unless a column in a better unit has that name, or
/// the caller asks for it by its whole label or by its number.
std::vector<std::string> array_names(const Table& table, const ReadOptions& options) {
  std::set<std::string> asked{lower_case(options.mask)};
  for (const auto* names : {&options.vectors, &options.arrays}) {
    for (const std::string& name : *names) asked.insert(lower_case(name));
  }
  std::map<std::string, const Column*> owners;
  for (const Column& column : table.columns) {
    const Column*& owner = owners.try_emplace(column.name, &column).first->second;
    if (unit_merit(column.unit) > unit_merit(owner->unit)) owner = &column;
  }
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    const std::string number = std::to_string(names.size() + 1);
    const bool is_numbered =
        column.label.empty() || (asked.contains(number) && !owners.contains(number));
    const bool is_short =
        owners[column.name] == &column && !asked.contains(lower_case(column.label));
    names.push_back(is_numbered ? number : is_short ? column.name : column.label);
  }
  return names;
}

class TableField : public FieldSource {
 public:
  TableField(std::unique_ptr<Table> table, const ReadOptions& options)
      : table_(std::move(table)),
        found_(find_table_grid(*table_, options)),
        fill_value_(options.fill_value) {
    heeds.columns = true;
    messages = table_->messages;
    if (const auto& row = table_->doubtful_row) {
      say(warning("line_passed_over",
                  "line {}, {}, is passed over, since it is neither a row of numbers nor units",
                  row->number, quote(row->text)));
    }
    dimensions = table_->dimensions;
    times = table_->times;
    check_selection(options, *this);
    if (found_.mesh) {
      mesh = found_.mesh->mesh;
    } else {
      set_grid();
    }
    name_axes(options);
    set_unit();
    const std::vector<std::string> names = array_names(*table_, options);
    add_arrays(names);
    if (evidence.is_meridional_plane) choose_radial_and_axial(options.vectors.empty());
    check_text_columns(names, options.vectors);
    if (options.mask.empty()) point_out_flags();
  }

  void read(std::size_t array, const NumberSink& sink) override {
    std::vector<bool> is_read(sample_count(*this, arrays[array].centering));
    std::optional<double> suspect;
    bool has_value = false;
    const auto put = [&](std::size_t sample, double value) {
      is_read[sample] = true;
      has_value = has_value || !std::isnan(value);
      if (is_usual_fill_value(fill_value_ ? unless_fill(value, *fill_value_) : value))
        suspect = value;
      sink(sample, {&value, 1});
    };
    if (found_.mesh) {
      read_on_mesh(*found_.mesh, columns_[array], is_read.size(), put);
    } else if (arrays[array].centering == Centering::cells) {
      read_cells(columns_[array], put);
    } else {
      read_points(columns_[array], put);
    }
    for (std::size_t sample = 0; sample < is_read.size(); ++sample) {
      if (!is_read[sample]) put(sample, std::nan(""));
    }
    if (!has_value) {
      say(warning("empty_column", "column {} has no values", table_->title_of(columns_[array])));
    }
    if (suspect && masks.empty()) {
      say(warning(
          "fill_value",
          "column {} has {:g}, which is read as a number; if it marks a missing value, {} masks it",
          table_->title_of(columns_[array]), *suspect,
          Option{"fill_value", fmt::format("{:g}", *suspect)}));
    }
    for (const Message& message : table_->messages) say(message);
  }

 private:
  using Put = std::function<void(std::size_t sample, double value)>;

  void set_grid() {
    const RowLattice& lattice = found_.lattice;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const LatticeLines& lines = lattice.lines[axis];
      set_axis(grid, axis, without_print_rounding(lines.positions));
      if (lines.spread > 1e-3 * grid.spacing[axis]) {
        say(note("lines_joined",
                 "values of {} up to {:.3g} apart are taken for one line of the grid", "xyz"[axis],
                 lines.spread));
      }
      if (const std::vector<double> skipped = skipped_lines(lines.positions); !skipped.empty()) {
        say(warning(
            "lines_skipped",
            "no row has {} = {:g}, so the grid is taken to have wider cells there; rows with nan "
            "would end lines there",
            "xyz"[axis], skipped.front()));
      }
    }
    if (lattice.holes == 0) return;
    say(warning(
        "rows_missing",
        "{} of the {} points of the {} lattice have no row, and are masked; if none should be "
        "missing, the file may be cut short",
        lattice.holes, lattice.points(), fmt::to_string(fmt::join(lattice.shape(), " x "))));
  }

  void set_unit() {
    const std::vector<std::size_t> axes = present_columns(found_.rows.coordinates);
    const Column& first = table_->columns[axes.front()];
    unit = first.unit;
    if (is_geographic(first.name)) declared = Coordinates::lonlat;
    if (polar_axes_among(evidence.names)) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (const auto i = found_.rows.coordinates[axis])
          axis_units[axis] = table_->columns[*i].unit;
      }
      return;
    }
    for (const std::size_t axis : axes) {
      const Column& other = table_->columns[axis];
      if (!lengths_differ(unit, other.unit)) continue;
      say(warning(
          "units_disagree",
          "the units of the coordinates disagree ({} against {}), so the lines' slopes are wrong; "
          "convert one",
          quote(first.label), quote(other.label)));
    }
  }

  void add_arrays(const std::vector<std::string>& names) {
    const AxisColumns& axes = found_.rows.coordinates;
    const std::vector<std::size_t>& following = found_.following;
    const std::size_t rank = std::min<std::size_t>(axes[2] ? 3 : 2, following.size());
    const bool is_bare = !table_->has_header();
    std::set<std::string> taken;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Column& column = table_->columns[i];
      const auto place =
          static_cast<std::size_t>(std::ranges::find(following, i) - following.begin());
      const bool is_data = is_bare ? place < following.size() : !column.label.empty();
      if (!is_data || !column.is_numeric || std::ranges::count(axes, std::optional(i)) > 0)
        continue;
      if (is_bare && place < rank && rank > 1) default_vectors.push_back(arrays.size());
      arrays.push_back({names[i], 1, column.centering, false, column.unit});
      columns_.push_back(i);
      if (!taken.insert(names[i]).second) {
        say(warning(
            "left_out",
            "several columns are called {}, and only the first can be used; rename the others",
            quote(names[i])));
      }
      if (auto rule = flag_rule(column, names[i])) masks.push_back(std::move(*rule));
    }
  }

  /// With only r and z, the table is a plane of x and z, unless other coordinates are asked for.
  void name_axes(const ReadOptions& options) {
    if (!found_.following.empty()) return;
    const std::array<std::string, 3> names = axis_names_of(*table_, found_.rows.coordinates);
    const bool is_plane = is_radius(names[0]) && names[1].empty();
    evidence.is_meridional_plane =
        is_plane && !is_polar(options.coordinates.value_or(Coordinates::cartesian));
    if (!evidence.is_meridional_plane)
      evidence.names = is_plane ? std::array<std::string, 3>{"r", "", "z"} : names;
  }

  /// Finds components such as Br and Bz, by asking for the vectors as if r were x.
  void choose_radial_and_axial(bool is_guess) {
    say(note("axisymmetric",
             "r is taken for x, and lines stay in the plane of r and z, whatever the swirl"));
    const std::vector<ArrayInfo> named = arrays;
    std::set<std::string> known;
    for (const ArrayInfo& array : named) known.insert(lower_case(array.name));
    for (ArrayInfo& array : arrays) {
      const std::string name = lower_case(array.name);
      for (std::size_t at = name.find('r'); at < name.size(); at = name.find('r', at + 1)) {
        if (known.contains(std::string(name).replace(at, 1, "z"))) array.name[at] = 'x';
      }
    }
    default_vectors = likeliest_vectors(*this);
    if (is_guess && !default_vectors.empty() &&
        arrays[default_vectors.front()].name == named[default_vectors.front()].name) {
      say(warning("vectors_guessed",
                  "{} is taken to be along r, and {} along z; {} names the two in that order",
                  quote(named[default_vectors.front()].name),
                  quote(named[default_vectors.back()].name), Option{"vectors"}));
    }
    arrays = named;
  }

  /// Columns of text are no arrays. That must not go unsaid if they were to be the vectors.
  void check_text_columns(const std::vector<std::string>& names,
                          const std::vector<std::string>& asked) {
    const bool has_others = asked.empty() && !likeliest_vectors(*this).empty();
    const std::size_t count = arrays.size();
    std::vector<Message> faults;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Column& column = table_->columns[i];
      if (column.is_numeric || !column.fault) continue;
      arrays.push_back({names[i]});
      faults.push_back(*column.fault);
    }
    if (faults.empty()) return;
    const std::vector<std::size_t> wanted =
        asked.empty() ? likeliest_vectors(*this) : choose_vectors(*this, asked);
    arrays.resize(count);
    for (const std::size_t array : wanted) {
      if (array < count) continue;
      if (!has_others) throw InputError(faults[array - count]);
      say(warning("left_out", "a column is left out of the vectors: {}", faults[array - count]));
    }
  }

  void point_out_flags() {
    if (table_->zero_is_missing) {
      say(note("may_be_flags", "DaVis writes missing vectors as zeros; {} ends lines before them",
               Option{"mask", "zero"}));
    }
    // Flags come soon after the vectors, and each look takes a scan.
    const std::size_t end = default_vectors.empty() ? arrays.size() : default_vectors.size() + 2;
    for (std::size_t i = default_vectors.size(); i < std::min(end, arrays.size()); ++i) {
      if (!may_be_flags(*table_, columns_[i])) continue;
      say(warning(
          "may_be_flags",
          "column {} looks like flags, but which values are good is not known; {} masks the "
          "vectors where it is not 0",
          table_->title_of(columns_[i]), Option{"mask", printable(arrays[i].name)}));
    }
  }

  void read_on_mesh(const TableMesh& on, std::size_t column, std::size_t count, const Put& put) {
    const bool is_on_cells = table_->columns[column].centering == Centering::cells;
    std::size_t row = 0;
    const auto put_next = [&](double value) {
      if (row < count) put(is_on_cells ? row : on.point_of(row), value);
      ++row;
    };
    if (is_on_cells) {
      table_->scan(std::array{column},
                   [&](std::span<const double> values, std::uint64_t) { put_next(values[0]); });
    } else {
      found_.rows.scan(column, [&](const Point&, double value, std::uint64_t) { put_next(value); });
    }
    if (row == count) return;
    throw InputError(failure("size_mismatch", "column {} has {} values, but the mesh has {} {}",
                             table_->title_of(column), row, count,
                             is_on_cells ? "cells" : "points"));
  }

  void read_points(std::size_t column, const Put& put) {
    std::unordered_map<std::size_t, std::pair<double, std::uint64_t>> earlier;
    found_.rows.scan(column, [&](const Point& position, double value, std::uint64_t line) {
      const std::size_t point = found_.lattice.point_at(position);
      put(point, value);
      if (!found_.lattice.is_repeated[point]) return;
      const auto [before, its_line] = earlier.try_emplace(point, value, line).first->second;
      if (before == value || (std::isnan(before) && std::isnan(value))) return;
      table_->fail(
          line, failure("point_repeated",
                        "the point ({}) is repeated from {} {}, with {} and not {} in column {}; "
                        "remove one, or if another column tells them apart, call it z or choose "
                        "by it with {}",
                        fmt::to_string(fmt::join(position, ", ")), table_->line_word, its_line,
                        value, before, table_->title_of(column), Option{"select", "0", "NAME"}));
    });
  }

  /// Cells come in the order of the zone's own indices, which its points show.
  void read_cells(std::size_t column, const Put& put) {
    std::vector<std::size_t> points;
    found_.rows.scan({}, [&](const Point& position, double, std::uint64_t) {
      points.push_back(found_.lattice.point_at(position));
    });
    const auto zone =
        table_->ordered_shape.value_or(std::array<std::size_t, 3>{points.size(), 1, 1});
    if (points.size() != zone[0] * zone[1] * zone[2] || !found_.rows.filters.empty()) {
      throw InputError(failure("bad_selection",
                               "values on cells cannot be chosen by a column; leave out {}",
                               Option{"select"}));
    }
    const auto cells = sample_shape(grid, Centering::cells);
    std::size_t count = 0;
    table_->scan(std::array{column}, [&](std::span<const double> values, std::uint64_t line) {
      std::size_t near = 0;
      std::size_t far = 0;
      for (std::size_t i = 0, stride = 1, rest = count++; i < 3; stride *= zone[i++]) {
        if (zone[i] == 1) continue;
        near += rest % (zone[i] - 1) * stride;
        far += (rest % (zone[i] - 1) + 1) * stride;
        rest /= zone[i] - 1;
      }
      std::size_t cell = 0;
      for (std::size_t axis = 0, stride = 1, a = points[near], b = points[far]; axis < 3; ++axis) {
        const std::size_t size = grid.shape[axis];
        const auto [low, high] = std::minmax({a % size, b % size});
        if (high - low != (size > 1 ? 1 : 0)) {
          table_->fail(line,
                       "a cell's corners are not neighbours; list the zone's points in order");
        }
        cell += low * stride;
        stride *= cells[axis];
        a /= size;
        b /= size;
      }
      put(cell, values[0]);
    });
  }

  std::unique_ptr<Table> table_;
  TableGrid found_;
  std::optional<double> fill_value_;
  /// The column of each array.
  std::vector<std::size_t> columns_;
};

}  // namespace

std::unique_ptr<FieldSource> field_of_table(std::unique_ptr<Table> table,
                                            const ReadOptions& options) {
  table->name_columns(options.columns);
  try {
    return std::make_unique<TableField>(std::move(table), options);
  } catch (const InputError& error) {
    if (error.message().code != "header_unclear") throw;
    throw InputError(
        phrase("{}, or name all the columns with {}", error.message(), Option{"columns"}));
  }
}

std::unique_ptr<FieldSource> open_text_field(InputFile file, const ReadOptions& options) {
  TextFile text(std::move(file));
  if (find_tecplot_start(text)) return open_tecplot_field(std::move(text), options);
  return field_of_table(open_delimited(std::move(text), options), options);
}

}  // namespace clabi::detail
