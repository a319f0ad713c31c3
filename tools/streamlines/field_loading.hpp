#pragma once

#include "streamlines/arguments.hpp"

namespace clabi::tools {

/// Reads the file, or makes the example.
VectorField load_field(const Arguments& a);

}  // namespace clabi::tools
