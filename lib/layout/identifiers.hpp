#pragma once

#include <string>
#include <string_view>

namespace clabi::detail {

/// "geo::Box<float, 3>" becomes "Box_float_3".
std::string short_identifier(std::string_view cpp_name);

/// "geo::Box<float, 3>" becomes "geo_Box_float_3".
std::string qualified_identifier(std::string_view cpp_name);

}  // namespace clabi::detail
