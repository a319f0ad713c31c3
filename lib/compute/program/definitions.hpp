#pragma once

#include <string>

#include "clabi/compute/program.hpp"
#include "layout/declarations.hpp"

namespace clabi::detail {

/// The OpenCL C for a program's enums and constants, which follows its structs. Throws InputError
/// for a name that is no identifier or that stands for two things.
std::string definitions_of(const ProgramOptions& options, const Declarations& declarations,
                           const DeviceInfo& device);

}  // namespace clabi::detail
