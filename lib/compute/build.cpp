#include "compute/build.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/text.hpp"

namespace clabi::detail {

cl::Program build(const Device& device, const Source& source) {
  DeviceState& state = *Access::state(device);
  cl_int status = CL_SUCCESS;
  cl::Program program(state.context(), source.text, false, &status);
  check(status, "take a program's source");
  // Drivers print a count of warnings on the process's standard error.
  const std::string flags = "-w " + source.flags;
  status = program.build({state.device}, flags.c_str());
  if (status == CL_INVALID_BUILD_OPTIONS) {
    throw BuildError(fmt::format("{} refuses the flags '{}'; remove the one that it does not know",
                                 device.description(), source.flags));
  }
  if (status != CL_SUCCESS) {
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(state.device);
    // Not every compiler goes on to say which member it minds.
    const char* advice =
        contains(log, "as the type of a kernel parameter")
            ? "\nA struct that a kernel takes may hold no bool, half, size_t or pointer."
            : "";
    throw BuildError(fmt::format("the program does not build on {}:\n{}{}", device.description(),
                                 trimmed(log).empty() ? explain_status(status) : trimmed(log),
                                 advice));
  }
  return program;
}

cl::Kernel make_kernel(const cl::Program& program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program, name.c_str(), &status);
  if (status == CL_INVALID_KERNEL_NAME) {
    const std::string names(trimmed(program.getInfo<CL_PROGRAM_KERNEL_NAMES>()));
    throw InputError(fmt::format("the program has no kernel '{}'; its kernels are: {}", name,
                                 names.empty() ? "none" : names));
  }
  check(status, "make the kernel " + name);
  return kernel;
}

}  // namespace clabi::detail
