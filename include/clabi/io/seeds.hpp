#pragma once

#include <concepts>
#include <filesystem>
#include <vector>

#include "clabi/field/grid.hpp"
#include "clabi/io/read.hpp"

namespace clabi {

/// A seed for each row of a table or of a NumPy array, or for each point of a VTK file, in the
/// file's order. Columns are found by their names, or else taken as x, y and z. Seeds with two
/// coordinates lie in the plane of `grid`. Throws InputError with the file's name, the place and
/// the cause.
std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid);

/// The same, with a table's `columns` from the options, whose hooks get the warnings.
std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid,
                              const ReadOptions& options);

/// The same for a field of any geometry. Two coordinates do where they do for point_in_plane.
template <std::same_as<VectorField> Field>
std::vector<Point> read_seeds(const std::filesystem::path& path, const Field& field,
                              const ReadOptions& options = {});

/// The column t of a table of seeds, for TraceOptions::release_times. Empty if it has none.
std::vector<double> read_release_times(const std::filesystem::path& path,
                                       const ReadOptions& options = {});

}  // namespace clabi
