#pragma once

// The errors for grids that cannot be traced. Each says why, and how to convert the grid.

#include <string_view>

#include "clabi/message.hpp"

namespace clabi::detail {

/// For a kind of VTK dataset, as the file spells it.
Message unsupported_dataset(std::string_view kind);

/// In each of these, `evidence` says how the file shows it.
Message curvilinear_grid(std::string_view evidence);
Message unstructured_grid(std::string_view evidence);
Message staggered_components(std::string_view evidence);

}  // namespace clabi::detail
