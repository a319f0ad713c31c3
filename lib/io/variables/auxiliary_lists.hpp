#pragma once

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// If a dimension has no coordinates but its indices, takes them from one of the `auxiliary`
/// variables that the `coordinates` attribute names, whatever that variable is called.
void take_auxiliary_list(VariableFile& file, const std::vector<const Variable*>& auxiliary,
                         GridDimension& d, FieldSource& source);

}  // namespace clabi::detail
