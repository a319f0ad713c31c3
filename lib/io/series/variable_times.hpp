#pragma once

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// Finds which of the vectors' dimensions is time, and reads its values. A file with no such
/// dimension may give its one time in a variable or an attribute.
SourceTimes variable_times(VariableFile& file, const Variable& vectors,
                           const std::vector<GridDimension>& dimensions);

}  // namespace clabi::detail
