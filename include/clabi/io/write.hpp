#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clabi/field/field_series.hpp"
#include "clabi/field/ftle_field.hpp"
#include "clabi/field/line_sink.hpp"

namespace clabi {

struct WriteOptions {
  /// Which of the lines' attributes are written. By default, all.
  std::optional<std::vector<std::string>> attributes{};
  /// The field or the series that was traced. A .nc file takes its coordinates and units from
  /// either, and its dates from a series.
  std::optional<VectorField> field{};
  std::optional<FieldSeries> series{};
};

/// Writes .pvtp, .vtp, .vtk, .csv, .npz or .nc, by the path's extension. An old file stays whole
/// until the new one is complete.
void write_lines(const std::filesystem::path& path, const Streamlines& lines,
                 const WriteOptions& options = {});

/// Opens such a file for lines that come in batches, which need not fit in memory together. A bad
/// path is refused now, and the file appears at finish().
std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path,
                                         const WriteOptions& options = {});

/// Writes .vti or .npz, by the path's extension, with the exponents in the array `ftle`. An old
/// file stays whole until the new one is complete.
void write_ftle(const std::filesystem::path& path, const FtleField& field);

}  // namespace clabi
