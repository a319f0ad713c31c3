#pragma once

// What the tool does with host files and no kernel.

#include <string>
#include <vector>

#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

/// The structs that --struct names, or else all that the files define. Each layout is named as
/// on the device. Throws InputError if there is none, or if one cannot be laid out.
Reading read_host_structs(const Arguments& a, const std::string& target);

/// OpenCL C declarations with exactly the host's layouts. Remarks go to standard error.
std::string emit_declarations(const Reading& host);

}  // namespace clabi::tools
