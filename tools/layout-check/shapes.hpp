#pragma once

#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::tools {

/// A list of by-value arguments that is typical, or known to trouble some driver.
struct Shape {
  std::string name;
  std::string description;
  std::vector<Layout> arguments;
  /// OpenCL C forbids it, and clabi refuses it as the C++ is compiled.
  bool is_illegal = false;
};

const std::vector<Shape>& built_in_shapes();

/// Throws InputError with the names that there are.
const Shape& find_shape(const std::string& name);

/// OpenCL C for all the shapes, with none of clabi's care.
std::string plain_declarations();

}  // namespace clabi::tools
