#pragma once

#include <functional>

#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"

namespace clabi::tools {

/// Reads the files or makes the example, and takes the slice.
VectorField load_field(const Arguments& a);

/// Builds a mesh's neighbours and locator, which both the seeds and the tracer need, and returns
/// the seconds that it took.
double link_cells(const VectorField& field, Console& console);

/// Runs `work`, which loads the field. If an array is missing because its name has a comma, at
/// which --attributes was split, it mends `a` and runs `work` again.
void with_whole_names(Arguments& a, const std::function<void()>& work);

}  // namespace clabi::tools
