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
  /// OpenCL C forbids the shape, and clabi refuses it as the C++ is compiled.
  bool is_illegal = false;
};

const std::vector<Shape>& built_in_shapes();

/// Throws InputError, which lists the shapes, if none has this name.
const Shape& find_shape(const std::string& name);

/// Hand-written OpenCL C declarations of all the shapes.
std::string plain_declarations();

}  // namespace clabi::tools
