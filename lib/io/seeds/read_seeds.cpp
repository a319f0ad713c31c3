#include "io/seeds/read_seeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/field/seeds.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/storage.hpp"
#include "io/arrays/array_table.hpp"
#include "io/arrays/numpy_file.hpp"
#include "io/bytes/about_file.hpp"
#include "io/bytes/file_head.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/formats.hpp"
#include "io/seeds/polar_seeds.hpp"
#include "io/tables/column_names.hpp"
#include "io/tables/column_roles.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {
namespace {

/// Reshapes an array so that each row is a seed.
StoredArray in_rows(StoredArray array) {
  if (array.rank() == 1) {
    array.shape.insert(array.shape.begin(), 1);
    array.strides.insert(array.strides.begin(), 0);
  } else if (array.rank() == 2 && array.shape[0] <= 3 && array.shape[1] > 3) {
    std::ranges::reverse(array.shape);
    std::ranges::reverse(array.strides);
  }
  if (array.rank() != 2 || array.shape[1] < 2 || array.shape[1] > 3) {
    throw InputError(failure(
        "bad_seeds", "{} is not a list of points; give it the shape (n, 3), or (n, 2) for a plane",
        described(array)));
  }
  array.name.clear();
  return array;
}

std::vector<StoredArray> seed_arrays(const std::vector<StoredArray>& arrays) {
  if (arrays.size() == 1) return {in_rows(arrays.front())};
  for (const char* name : {"seeds", "points"}) {
    for (const StoredArray& array : arrays) {
      if (lower_case(array.name) == name) return {in_rows(array)};
    }
  }
  std::vector<StoredArray> coordinates;
  for (const StoredArray& array : arrays) {
    if (coordinate_axis(column_of(array.name).name)) coordinates.push_back(array);
  }
  const auto is_planar = [](const StoredArray& array) {
    const std::string name = column_of(array.name).name;
    return coordinate_axis(name) != 2 && !is_geographic(name);
  };
  const bool may_be_polar = std::ranges::none_of(coordinates, is_planar);
  for (const StoredArray& array : arrays) {
    const std::string name = column_of(array.name).name;
    if (may_be_polar && array.rank() == 1 && !coordinate_axis(name) &&
        axis_kind(name) != AxisKind::none) {
      coordinates.push_back(array);
    }
  }
  const auto is_column = [&](const StoredArray& array) {
    return array.rank() == 1 && array.shape == coordinates.front().shape;
  };
  if (coordinates.size() > 1 && std::ranges::all_of(coordinates, is_column)) {
    for (const StoredArray& array : arrays) {
      if (is_time_value(array.name) && is_column(array)) coordinates.push_back(array);
    }
    return coordinates;
  }
  throw InputError(failure(
      "bad_seeds",
      "it has several arrays; call that of the seeds 'seeds', or give x, y and z of one length"));
}

/// The axis that a pair of named coordinates leaves out.
std::size_t flat_axis(const AxisColumns& named, const Grid& grid) {
  const std::size_t axis = !named[0] ? 0 : !named[1] ? 1 : 2;
  const Box box = grid.bounds();
  if (box.min[axis] == box.max[axis]) return axis;
  throw InputError(failure(
      "bad_seeds", "the seeds have no {0}, but the field is not flat in {0}; add it", "xyz"[axis]));
}

std::vector<std::size_t> unnamed_seed_columns(Table& table) {
  std::vector<std::size_t> columns = plain_columns(table);
  if (columns.size() == 4 && counts_rows(table, columns.front())) columns.erase(columns.begin());
  if (columns.size() == 2 || columns.size() == 3) return columns;
  throw InputError(failure(
      "header_unclear",
      "the table has {} columns of numbers, and no header says which are x, y and z; add one, and "
      "if numbers have decimal commas, separate the columns with semicolons",
      columns.size()));
}

/// A row that vanished would renumber the seeds. Dashes under a header more often mean no units.
void check_doubtful_row(Table& table) {
  if (!table.doubtful_row) return;
  const auto [line, text] = *table.doubtful_row;
  if (!table.has_header() || text.find_first_not_of("-,;| \t") != std::string::npos) {
    table.fail(line, failure("bad_row",
                             "{} is neither a seed nor a row of units; correct or remove it, or "
                             "put '# ' before it",
                             quote(text)));
  }
  table.messages.push_back(table.at_line(
      line, warning("line_passed_over", "{} is taken for units, and not for a seed", quote(text))));
}

bool mentions_axis(std::string_view title) {
  return std::ranges::any_of(split(title, " \t,;|#%[]()\""), [](std::string_view word) {
    return coordinate_axis(word).has_value();
  });
}

/// On a field that is not polar, r and z alone are x and z.
bool are_polar_seeds(const Table& table, const AxisColumns& named, Coordinates coordinates) {
  const std::array<std::string, 3> names = axis_names_of(table, named);
  if (is_polar(coordinates) && is_geographic(names[0])) return true;
  return polar_axes_among(names) && (named[1] || is_polar(coordinates));
}

std::vector<Point> seeds_in(Table& table, const Grid& grid, Coordinates coordinates,
                            const ReadOptions& options) {
  table.name_columns(options.columns);
  check_doubtful_row(table);
  const AxisColumns named =
      table_coordinates(table, is_polar(coordinates) ? Coordinates::spherical : coordinates);
  if (are_polar_seeds(table, named, coordinates)) {
    std::vector<Point> seeds = polar_seeds(table, named, coordinates, grid.bounds());
    for (const Message& message : table.messages) tell(options, message);
    return seeds;
  }
  std::vector<std::size_t> columns = present_columns(named);
  const bool is_named = !columns.empty();
  if (!is_named) columns = unnamed_seed_columns(table);
  if (!is_named && (table.has_header() || (table.title && mentions_axis(table.title->text)))) {
    tell(options, warning("columns_guessed",
                          "{}: the text above the rows does not name the coordinates, so the "
                          "columns are taken in the order x, y, z; a header such as y,x says "
                          "otherwise",
                          table.file));
  }
  const std::size_t flat = is_named && columns.size() == 2 ? flat_axis(named, grid) : 3;
  const Point corner = grid.bounds().min;
  std::vector<Point> seeds;
  table.scan(columns, [&](std::span<const double> values, std::uint64_t line) {
    check_position(table, columns, values, line);
    if (values.size() == 2 && !is_named) {
      seeds.push_back(point_in_plane(grid, values[0], values[1]));
      return;
    }
    Point& seed = seeds.emplace_back(corner);
    for (std::size_t i = 0; i < values.size(); ++i) seed[i < flat ? i : i + 1] = values[i];
  });
  for (const Message& message : table.messages) tell(options, message);
  return seeds;
}

std::vector<double> release_times_in(Table& table) {
  const auto found = std::ranges::find_if(table.columns, is_time_value, &Column::name);
  std::vector<double> times;
  if (found == table.columns.end()) return times;
  const std::array column{static_cast<std::size_t>(found - table.columns.begin())};
  table.scan(column, [&](std::span<const double> values, std::uint64_t line) {
    check_position(table, column, values, line);
    times.push_back(values[0]);
  });
  return times;
}

std::vector<Point> seeds_in_file(const std::filesystem::path& path, const Grid& grid,
                                 Coordinates coordinates, const ReadOptions& options) {
  if (options.on_file) options.on_file(path);
  return about_file(path, [&] {
    const FileHead head(path);
    const ReadOptions by_content;
    const Format& format = input_format(head, FormatUse::seeds, by_content);
    if (format.read_points != nullptr) return format.read_points(head);
    return seeds_in(*format.open_seed_table(head, options), grid, coordinates, options);
  });
}

}  // namespace

std::unique_ptr<Table> open_numpy_seeds(const FileHead& head, const ReadOptions& /*options*/) {
  return table_of_arrays(head.path.string(), seed_arrays(open_numpy_file(head.path).arrays));
}

SeedList read_seed_list(const std::filesystem::path& path, const VectorField& field,
                        const ReadOptions& options) {
  SeedList list{read_seeds(path, field, options)};
  if (FieldAccess::series(field)) list.times = read_release_times(path, options);
  return list;
}

SeedList parse_seeds(const std::string& name, const std::string& text, const VectorField& field,
                     const ReadOptions& options) {
  return about_file(path_of(name), [&] {
    if (is_numpy(text) || text.starts_with('<') || text.starts_with("# vtk")) {
      throw InputError(failure("not_a_file", "a pipe can bring only a table; name the file"));
    }
    const std::unique_ptr<Table> table = open_text_table(InputFile(name, text), options);
    SeedList list{seeds_in(*table, seeding_grid(field), field.coordinates(), options)};
    if (FieldAccess::series(field)) list.times = release_times_in(*table);
    return list;
  });
}

}  // namespace detail

template <std::same_as<VectorField> Field>
std::vector<Point> read_seeds(const std::filesystem::path& path, const Field& field,
                              const ReadOptions& options) {
  return detail::seeds_in_file(path, detail::seeding_grid(field), field.coordinates(), options);
}

template std::vector<Point> read_seeds(const std::filesystem::path&, const VectorField&,
                                       const ReadOptions&);

std::vector<double> read_release_times(const std::filesystem::path& path,
                                       const ReadOptions& options) {
  return detail::about_file(path, [&] {
    const detail::FileHead head(path);
    const ReadOptions by_content;
    const detail::Format& format = detail::input_format(head, detail::FormatUse::seeds, by_content);
    if (format.read_points != nullptr) return std::vector<double>{};
    const std::unique_ptr<detail::Table> table = format.open_seed_table(head, options);
    table->name_columns(options.columns);
    return detail::release_times_in(*table);
  });
}

std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid) {
  return read_seeds(path, grid, {});
}

std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid,
                              const ReadOptions& options) {
  return detail::seeds_in_file(path, grid, Coordinates::cartesian, options);
}

}  // namespace clabi
