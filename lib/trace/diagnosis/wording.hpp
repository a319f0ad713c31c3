#pragma once

// Wording that the diagnosis shares with the tool's reports.

#include <cstddef>
#include <string>
#include <string_view>

#include "clabi/field/geometry.hpp"

namespace clabi::detail {

/// Returns text such as "1 line" or "2 lines".
std::string counted(std::size_t count, std::string_view noun);

/// Returns text such as "x 0 to 32, y 0 to 32, z 0 to 0".
std::string describe_bounds(const Box& box);

}  // namespace clabi::detail
