#pragma once

#include "io/variables/variables.hpp"

namespace clabi::detail {

/// Whether a dimension runs through a model's levels or layers.
bool counts_levels(const VariableFile& file, const Dimension& dimension);

/// The level that is nearest to the sea's surface, or to the ground, if the file shows which.
std::optional<std::size_t> surface_level(VariableFile& file, const Dimension& levels);

}  // namespace clabi::detail
