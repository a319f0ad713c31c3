#pragma once

#include <filesystem>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi {

/// A seed for each row of a table or of a NumPy array, in the file's order. Columns are found by
/// their names, or else taken as x, y and z. Seeds with two coordinates lie in the plane of `grid`.
/// Throws InputError with the file's name, the place and the cause.
std::vector<Point> read_seeds(const std::filesystem::path& path, const Grid& grid);

}  // namespace clabi
