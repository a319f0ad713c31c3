#pragma once

#include <cstddef>
#include <string>

#include "clabi/field/vector_field.hpp"

namespace clabi {

/// An array of numbers on a grid.
struct ArrayInfo {
  std::string name;
  std::size_t components = 1;
  Centering centering = Centering::points;
  /// The file names it as its vectors.
  bool is_active = false;
  /// As the file spells it, if it does.
  std::string unit{};
};

}  // namespace clabi
