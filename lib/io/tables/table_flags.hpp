#pragma once

// How PIV programs and others mark the vectors that are not to be trusted.

#include <optional>
#include <string>

#include "field/field_source.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// The rule for a column whose name is that of known flags. `array` is its name as an array.
std::optional<MaskRule> flag_rule(const Column& column, const std::string& array);

/// Whether a column whose meaning is not known has a few whole values, as flags do.
bool may_be_flags(Table& table, std::size_t column);

/// Whether a number is one that programs write for no data, such as -9999.
bool is_usual_fill_value(double value);

}  // namespace clabi::detail
