#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

/// What the numbers of a field's lines mean. A unit that is not known is empty.
struct Legend {
  /// The points' x and y are longitude and latitude.
  bool is_map = false;
  std::array<std::string, 3> axes{"x", "y", "z"};
  std::array<std::string, 3> axis_units{};
  /// By the name of an attribute or an array.
  std::map<std::string, std::string> units{};
};

Legend legend_of(const std::optional<VectorField>& field);

}  // namespace clabi::detail
