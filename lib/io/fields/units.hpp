#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Says that longitude and latitude are traced as x and y.
Message flat_globe();

/// The metres in a unit of length, such as "mm" or "[kilometers]".
std::optional<double> metres_in(std::string_view unit);

/// Whether two units of length or of speed are declared, and one has a length that the other lacks.
bool lengths_differ(std::string_view one, std::string_view other);

/// Warns if the `chosen` arrays differ in their units, or are in another length than the positions
/// and `vector_scale` does not make up for it.
void warn_of_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                   double vector_scale);

}  // namespace clabi::detail
