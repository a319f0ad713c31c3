#pragma once

// A file that cannot be read throws InputError with its name, the place and the cause.

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/field/array_info.hpp"
#include "clabi/field/field_series.hpp"
#include "clabi/field/vector_field.hpp"
#include "clabi/message.hpp"

namespace clabi {

/// Which axis each of an array's indices runs along, from the first index to the last.
enum class AxisOrder { xyz, zyx };

/// How to read a field. Most files need none of these.
struct ReadOptions {
  /// The name of one array of vectors, or of two or three components. By default clabi chooses.
  std::vector<std::string> vectors{};
  /// Other arrays to read, which lines can then have as attributes.
  std::vector<std::string> arrays{};
  /// An index for each dimension that is not traced, such as time or level.
  std::map<std::string, std::size_t> select{};
  /// The order of the axes, for a file that does not name its dimensions.
  std::optional<AxisOrder> axis_order{};
  /// For raw binary: the number of points along x, y and z, and a NumPy type such as "float32".
  std::optional<std::array<std::size_t, 3>> shape{};
  std::string dtype{};
  /// Masks more vectors than the file flags: those where the array of this name is not 0, or with
  /// "zero" the zero vectors. "none" ignores the file's own flags.
  std::string mask{};
  /// These replace the position of the first point, and the file's spacing or coordinates.
  std::optional<Point> origin{};
  std::optional<Point> spacing{};
  /// Multiplies the vectors.
  double vector_scale = 1;
  /// A field of more bytes than this stays in its file, if the format allows, and a Tracer reads
  /// only the blocks that its lines reach. The default is half of the host's free memory.
  std::optional<std::size_t> memory_limit{};
  /// Called with a note on each choice that clabi made for you.
  std::function<void(const std::string&)> on_note{};
  /// Called with a warning about anything that may make the lines other than you expect.
  std::function<void(const std::string&)> on_warning{};
  /// Called with both notes and warnings, as data.
  std::function<void(const Message&)> on_message{};
  /// A name for each column of a table, in place of its header.
  std::vector<std::string> columns{};
  /// A number that stands for no data, such as 1e30 or -9999. It is read as NaN, so vectors that
  /// have it are masked. The first six digits must match.
  std::optional<double> fill_value{};
  /// Called before each file is read: the one that you name, and those that it refers to, such as
  /// the pieces of a .pvti.
  std::function<void(const std::filesystem::path&)> on_file{};
  /// If true, the files are snapshots in the natural order of their names, not parts of one field.
  bool series = false;
  /// The time of the first snapshot and the step to each next one, in place of the files' own.
  std::optional<std::array<double, 2>> times{};
  /// What the axes mean, in place of what the file says. Longitude and latitude are otherwise
  /// traced as flat x and y if `vector_scale`, `origin` or `spacing` is given.
  std::optional<Coordinates> coordinates{};
  /// The planet's radius, in metres.
  std::optional<double> radius{};
};

/// Reads a field. The file's content decides the format.
VectorField read_field(const std::filesystem::path& path, const ReadOptions& options = {});
/// Reads several files as the parts of one field: its blocks, its components, or a grid and its
/// solution.
VectorField read_parts(const std::vector<std::filesystem::path>& paths,
                       const ReadOptions& options = {});

/// Opens all the times of a file, of the parts of a field, or of files that are snapshots. It reads
/// the first snapshot now, and the others when a trace needs them. The callbacks get the messages
/// of the first snapshot only.
FieldSeries read_series(const std::vector<std::filesystem::path>& paths,
                        const ReadOptions& options = {});

/// Converts a duration such as "3d", "6h" or "90min" to the field's unit of time. The field must
/// have units, unless the text is a plain number.
double parse_duration(std::string_view text, const VectorField& field);
/// Converts a length such as "500km" to the field's unit of length, which on the globe is degrees.
double parse_length(std::string_view text, const VectorField& field);
/// Converts a date such as "2020-01-31T06:00" to the unit of the series' times. A duration counts
/// from the first snapshot, and a plain number stays as it is.
double parse_time(std::string_view text, const FieldSeries& series);

struct ArraySummary {
  ArrayInfo info;
  /// The range of the finite values, or of the magnitudes of vectors. Both are NaN if there is
  /// none.
  double least = 0;
  double greatest = 0;
};

/// What a file holds, as `clabi-streamlines --info` prints it.
struct FileSummary {
  Grid grid;
  std::vector<ArraySummary> arrays;
  /// The unit of positions, if the file declares one.
  std::string unit{};
  /// The sizes of the dimensions that `select` can name.
  std::map<std::string, std::size_t> dimensions{};
  /// The file's mesh, if it holds one. `grid` then has no meaning.
  std::optional<Mesh> mesh{};
  /// The times of the snapshots and their unit, if the files give them.
  std::vector<double> times{};
  std::string time_unit{};
  /// What the axes of `grid` or `mesh` mean.
  Coordinates coordinates = Coordinates::cartesian;
  /// If true, the arrays that are listed as point data lie on the cells' faces.
  bool is_staggered = false;
};

/// Describes a file, or the parts of a field. This reads every array to find its range.
FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options = {});
FileSummary summarize_parts(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options = {});

}  // namespace clabi
