#pragma once

#include "streamlines/arguments.hpp"

namespace clabi::tools {

/// The file or the example. An error names the flag, where that and not the file is at fault.
VectorField load_field(const Arguments& a);

}  // namespace clabi::tools
