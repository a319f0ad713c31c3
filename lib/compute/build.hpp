#pragma once

#include <string>

#include "clabi/compute/device.hpp"
#include "compute/opencl.hpp"

namespace clabi::detail {

/// All that the OpenCL compiler is given.
struct Source {
  std::string text;
  std::string flags;
};

/// Throws BuildError with the log.
cl::Program build(const Device& device, const Source& source);

/// Throws InputError with the names of the kernels that there are.
cl::Kernel make_kernel(const cl::Program& program, const std::string& name);

}  // namespace clabi::detail
