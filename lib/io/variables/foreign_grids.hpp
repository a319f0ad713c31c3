#pragma once

// Arrays that have the shape of a grid, but hold something else.

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// Throws InputError if the file shows that a traced dimension with no coordinates counts the
/// blocks of an adaptive grid or the nodes of a mesh.
void refuse_foreign_grids(const VariableFile& file, const std::vector<GridDimension>& dimensions);

}  // namespace clabi::detail
