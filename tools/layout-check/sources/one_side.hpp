#pragma once

// Reads the structs of one side, where nothing is to be compared.

#include <string>

#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

/// The structs that --struct names, or else all that the files define. Each layout is named as
/// on the device. Throws InputError if there is none, or if one cannot be laid out.
Reading read_host_structs(const Arguments& a, const std::string& target);

/// The structs that the kernels take, and those that --struct names.
Reading read_kernel_structs(const Arguments& a);

}  // namespace clabi::tools
