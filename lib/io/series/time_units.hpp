#pragma once

#include <optional>
#include <string_view>

namespace clabi::detail {

/// Gives the seconds in a unit such as "h" or "days since 2020-01-01", if it is one of time.
std::optional<double> seconds_in(std::string_view unit);

/// UDUNITS knows no other calendar.
bool is_standard_calendar(std::string_view calendar);

}  // namespace clabi::detail
