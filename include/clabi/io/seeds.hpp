#pragma once

#include <concepts>
#include <filesystem>
#include <vector>

#include "clabi/field/grid.hpp"
#include "clabi/io/read.hpp"

namespace clabi {

/// Reads a seed from each row of a table or of a NumPy array, or from each point of a VTK file, in
/// the file's order. Columns are found by name, or else taken as x, y and z. Seeds with two
/// coordinates lie in the plane of `grid`. Throws InputError with the file, the place and the
/// cause.
std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid);

/// This form takes a table's `columns` from the options, and gives warnings to their callbacks.
std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid,
                              const ReadOptions& options);

/// This form takes a field of any geometry. Seeds may have two coordinates on the fields that
/// point_in_plane accepts.
template <std::same_as<VectorField> Field>
std::vector<Point> read_seeds(const std::filesystem::path& path, const Field& field,
                              const ReadOptions& options = {});

/// Reads the column t of a table of seeds, for TraceOptions::release_times. The result is empty if
/// there is no such column.
std::vector<double> read_release_times(const std::filesystem::path& path,
                                       const ReadOptions& options = {});

}  // namespace clabi
