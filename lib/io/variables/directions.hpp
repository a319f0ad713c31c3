#pragma once

// Which way each component of the vectors points, by the CF conventions.

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// Puts each component on the axis that its standard name gives, and reverses one that points
/// against its axis, as an upward velocity does on pressure levels. It warns of what it cannot
/// follow or has to guess. The source's grid must have its shape.
void follow_directions(VariableFile& file, const GridVectors& vectors,
                       const std::vector<GridDimension>& dimensions, const ReadOptions& options,
                       FieldSource& source);

}  // namespace clabi::detail
