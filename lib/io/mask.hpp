#pragma once

#include <span>
#include <string>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Writes NaN into the `vectors` that the file flags and those that `mask` asks for, as
/// ReadOptions has it. Adds a note for each to the source's.
void apply_masks(FieldSource& source, const std::string& mask, Centering centering,
                 std::span<float> vectors);

}  // namespace clabi::detail
