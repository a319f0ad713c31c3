#pragma once

// Coordinates along one dimension, from a variable of any rank.

#include "field/coordinates.hpp"
#include "io/variables/variables.hpp"

namespace clabi::detail {

/// Reads a slab unpacked, for as long as the file lives.
CoordinateArray coordinate_array(VariableFile& file, const Variable& variable, const Slab& slab);

/// Unpacked, and for longitudes with no jump at the date line.
std::vector<double> read_coordinates(VariableFile& file, const Variable& variable);

/// For a slab with a coordinate for every point: the dimension that they vary along, if any, and
/// their values along it. Throws InputError if they vary along more than one.
std::pair<std::optional<std::size_t>, std::vector<double>> read_mesh_coordinates(
    VariableFile& file, const Variable& variable, const Slab& slab);

}  // namespace clabi::detail
