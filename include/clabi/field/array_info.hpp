#pragma once

#include <cstddef>
#include <string>

#include "clabi/field/vector_field.hpp"

namespace clabi {

/// Describes one array of a file.
struct ArrayInfo {
  std::string name;
  std::size_t components = 1;
  Centering centering = Centering::points;
  /// Whether the file marks this array as its vectors.
  bool is_active = false;
  /// The unit as the file spells it, or empty.
  std::string unit{};
};

}  // namespace clabi
