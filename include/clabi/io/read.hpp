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

/// The grid's axes in the order of an array's indices.
enum class AxisOrder { xyz, zyx };

struct ReadOptions {
  /// One array of vectors, or two or three arrays of components. By default the likeliest.
  std::vector<std::string> vectors{};
  /// Other arrays to read, which lines can then have as attributes.
  std::vector<std::string> arrays{};
  /// An index for each dimension that is not traced, such as time or level.
  std::map<std::string, std::size_t> select{};
  /// Where the file does not say.
  std::optional<AxisOrder> axis_order{};
  /// Of raw binary: the points along x, y and z, and the type of its numbers.
  std::optional<std::array<std::size_t, 3>> shape{};
  std::string dtype{};
  /// What lines may not enter, besides what the file flags: where the array of this name is not 0,
  /// or with "zero" where the vectors are. "none" sets the file's flags aside.
  std::string mask{};
  /// These replace the file's own.
  std::optional<Point> origin{};
  std::optional<Point> spacing{};
  /// Multiplies the vectors.
  double vector_scale = 1;
  /// Bytes. A larger field stays in its file, if the format allows, and a Tracer reads the blocks
  /// that its lines reach. By default, half of the memory that the host has free.
  std::optional<std::size_t> memory_limit{};
  /// Told of each choice that was made for you.
  std::function<void(const std::string&)> on_note{};
  /// Told of what may make the lines other than you expect.
  std::function<void(const std::string&)> on_warning{};
  /// Told of both, as data.
  std::function<void(const Message&)> on_message{};
  /// A name for each column of a table, in place of its header.
  std::vector<std::string> columns{};
  /// A number that stands for no data, such as 1e30 or -9999. It is read as NaN, so vectors that
  /// have it are masked. The first six digits must match.
  std::optional<double> fill_value{};
  /// Told of each file before it is read: the one that you name, and those that it names in turn,
  /// such as the pieces of a .pvti.
  std::function<void(const std::filesystem::path&)> on_file{};
  /// The files are snapshots, in the natural order of their names, and not parts of one field.
  bool series = false;
  /// The time of the first snapshot and the step to each next one, in place of the files' own.
  std::optional<std::array<double, 2>> times{};
  /// What the axes mean, in place of what the file says. Longitude and latitude are otherwise
  /// traced as flat x and y if `vector_scale`, `origin` or `spacing` is given.
  std::optional<Coordinates> coordinates{};
  /// The planet's, in metres.
  std::optional<double> radius{};
};

VectorField read_field(const std::filesystem::path& path, const ReadOptions& options = {});
/// Reads several files as the parts of one field: its blocks, its components, or a grid and its
/// solution.
VectorField read_parts(const std::vector<std::filesystem::path>& paths,
                       const ReadOptions& options = {});

/// Opens all the times of a file, of the parts of a field, or of files that are snapshots. It reads
/// the first now, and each other when a trace needs it. The hooks are told of the first alone.
FieldSeries read_series(const std::vector<std::filesystem::path>& paths,
                        const ReadOptions& options = {});

/// Gives a duration such as "3d", "6h" or "90min" in the field's unit of time. That needs a file
/// with units, but a plain number does not.
double parse_duration(std::string_view text, const VectorField& field);
/// Gives a length such as "500km" in the unit of the field's lengths, which on the globe is
/// degrees.
double parse_length(std::string_view text, const VectorField& field);
/// Gives a date such as "2020-01-31T06:00" in the unit of the series' times. A duration counts from
/// the first snapshot, and a plain number stays as it is.
double parse_time(std::string_view text, const FieldSeries& series);

struct ArraySummary {
  ArrayInfo info;
  /// Of the finite values, or for several components of their magnitudes. NaN if there is none.
  double least = 0;
  double greatest = 0;
};

struct FileSummary {
  Grid grid;
  std::vector<ArraySummary> arrays;
  /// Of positions, if the file declares one.
  std::string unit{};
  /// The sizes of the dimensions that `select` can name.
  std::map<std::string, std::size_t> dimensions{};
  /// If the file holds a mesh, `grid` says nothing.
  std::optional<Mesh> mesh{};
  /// The times of the snapshots and their unit, if the files give them.
  std::vector<double> times{};
  std::string time_unit{};
  /// What the axes of `grid` or `mesh` mean.
  Coordinates coordinates = Coordinates::cartesian;
  /// The arrays that are said to be on points lie on the cells' faces.
  bool is_staggered = false;
};

/// Reads every array for its range.
FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options = {});
FileSummary summarize_parts(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options = {});

}  // namespace clabi
