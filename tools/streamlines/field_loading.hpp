#pragma once

#include <functional>

#include "streamlines/arguments.hpp"

namespace clabi::tools {

/// Reads the files or makes the example, and takes the slice.
VectorField load_field(const Arguments& a);

/// Runs `work`, which loads the field. If an array is missing because its name has a comma, at
/// which --attributes was split, it mends `a` and runs `work` again.
void with_whole_names(Arguments& a, const std::function<void()>& work);

}  // namespace clabi::tools
