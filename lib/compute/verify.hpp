#pragma once

#include <string>
#include <vector>

#include "clabi/compute/detail/kernel_core.hpp"

namespace clabi::detail {

/// Throws LayoutError if the device cannot hold this type at all.
void require_support(const Device& device, const Layout& layout);

/// Proves on the device that arguments for `parameters` arrive intact, or throws LayoutError.
void verify_arguments(const ProgramState& program, const std::string& kernel_name,
                      const std::vector<Parameter>& parameters);

}  // namespace clabi::detail
