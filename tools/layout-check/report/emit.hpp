#pragma once

// What --emit prints. Remarks go to standard error.

#include <string>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// OpenCL C declarations with exactly the layouts that were read, and the enumerators.
std::string emit_opencl(const Reading& reading);

/// A Python module with a NumPy dtype for each struct, and an IntEnum for each enum.
std::string emit_numpy(const Reading& reading);

}  // namespace clabi::tools
