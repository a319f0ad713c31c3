#pragma once

// The one table of file formats. Every list of formats in a message or in the help comes from it.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/io/read.hpp"
#include "clabi/io/write.hpp"
#include "field/field_source.hpp"
#include "io/bytes/file_head.hpp"
#include "io/bytes/libraries.hpp"

namespace clabi::detail {

class OutputFile;
class Table;
namespace picture {
class Drawing;
struct Scene;
}  // namespace picture

struct Format {
  std::string_view name;
  /// With spaces between them. They choose a writer, but only the content chooses a reader.
  std::string_view extensions{};
  const OptionalLibrary* needs = nullptr;

  /// Set for each format that may be met as input. The first in the table that says yes is taken.
  bool (*recognizes)(const FileHead& head, const ReadOptions& options) = nullptr;
  std::unique_ptr<FieldSource> (*open_field)(const FileHead& head,
                                             const ReadOptions& options) = nullptr;
  /// Set for a format whose files may list points, which can be seeds.
  std::vector<Point> (*read_points)(const FileHead& head) = nullptr;
  /// Set for a format whose files may hold a seed in each row.
  std::unique_ptr<Table> (*open_seed_table)(const FileHead& head,
                                            const ReadOptions& options) = nullptr;
  /// For a foreign format, which clabi knows but does not read: how to convert the file.
  std::string_view conversion{};
  /// For a solver's format, which only VTK reads: its name to clabi-vtk-reader.
  std::string_view vtk_reader{};
  /// Set instead of `recognizes` if the path may be a folder or an empty file.
  bool (*recognizes_path)(const std::filesystem::path& path) = nullptr;
  /// Its uncompressed binary data can be read block by block.
  bool has_blocks = false;
  /// Its grid and its solution are apart, so its reader takes all the files that are named.
  bool takes_all_files = false;
  /// The reader of HDF5 can take one of its blocks as a grid.
  bool has_plain_arrays = false;

  /// `memory` is how many bytes of lines may wait there.
  std::unique_ptr<LineSink> (*open_lines)(const std::filesystem::path& path,
                                          const WriteOptions& options,
                                          std::size_t memory) = nullptr;
  void (*paint)(OutputFile& file, const picture::Drawing& drawing) = nullptr;
  /// Set for a format in which the reader turns the lines, and chooses among all their attributes.
  void (*show)(OutputFile& file, const picture::Scene& scene,
               const std::string& footnote) = nullptr;
  void (*write_ftle)(OutputFile& file, const FtleField& field) = nullptr;
};

enum class FormatUse { field, field_through_vtk, field_by_blocks, seeds, lines, picture, ftle };

/// The format that a file's content shows. Throws InputError for one that is foreign, unknown or
/// not for this use, or whose library the build lacks.
const Format& input_format(const FileHead& head, FormatUse use, const ReadOptions& options);

/// The format of a file or a folder that only VTK reads. Null for any other.
const Format* solver_format(const std::filesystem::path& path, const ReadOptions& options);
/// Throws InputError, which names the format, for such a one.
void refuse_solver_format(const std::filesystem::path& path, const ReadOptions& options);

/// The format that a path's extension names. Throws InputError if there is none, or if the build
/// lacks its library.
const Format& output_format(const std::filesystem::path& path, FormatUse use);

/// Such as "NetCDF, HDF5 or NumPy".
std::string format_names(FormatUse use);
/// Such as ".png or .svg".
std::string format_extensions(FormatUse use);

class VariableFile;

/// Reads any variables by the rules for NetCDF.
std::unique_ptr<FieldSource> open_variables(std::unique_ptr<VariableFile> file,
                                            const ReadOptions& options);
/// NetCDF 3.
std::unique_ptr<FieldSource> open_netcdf(InputFile file, const ReadOptions& options);
/// NetCDF 4, VTKHDF or plain HDF5.
std::unique_ptr<FieldSource> open_hdf5(const std::string& path, const ReadOptions& options);
std::unique_ptr<FieldSource> open_vtk_hdf(std::unique_ptr<VariableFile> file,
                                          const ReadOptions& options);

}  // namespace clabi::detail
