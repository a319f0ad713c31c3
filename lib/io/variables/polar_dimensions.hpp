#pragma once

// What a file of variables says of polar coordinates.

#include <map>

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// Keeps what the attributes of the vectors, and of the groups above them, declare.
void take_declarations(const VariableFile& file, const Variable& vectors, AxisEvidence& evidence);

/// If the dimensions or their coordinates have polar names, this gives those the roles of x, y and
/// z in the order of polar_axes_among. It replaces the `positions` that could hold each.
void take_polar_dimensions(VariableFile& file, std::vector<GridDimension>& dimensions,
                           std::map<Role, std::vector<const Variable*>>& positions,
                           AxisEvidence& evidence);

}  // namespace clabi::detail
