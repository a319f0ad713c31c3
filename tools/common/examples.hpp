#pragma once

#include <string>
#include <string_view>

#include "clabi/field/field_series.hpp"

namespace clabi::tools {

/// Throws InputError with the names that there are.
VectorField example_field(std::string_view name);
/// Only the double gyres change in time.
FieldSeries example_series(std::string_view name);
std::string example_names();

}  // namespace clabi::tools
