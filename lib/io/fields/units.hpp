#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clabi::detail {

inline constexpr std::string_view flat_globe_note =
    "longitude and latitude are traced as flat x and y, in degrees: there is no map projection and "
    "no cos(latitude), so lengths and times are not physical";

/// The metres in a unit of length, such as "mm" or "[kilometers]".
std::optional<double> metres_in(std::string_view unit);

/// Whether two units of length or of speed are declared, and one has a length that the other lacks.
bool lengths_differ(std::string_view one, std::string_view other);

/// A warning if the vectors, such as "m/s" or "m s-1", are in another length than the positions
/// and `vector_scale` does not make up for it.
std::optional<std::string> unit_disagreement(std::string_view position_unit,
                                             std::string_view vector_unit, double vector_scale);

}  // namespace clabi::detail
