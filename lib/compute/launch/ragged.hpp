#pragma once

// A range is ragged if its groups do not divide it. OpenCL 1.2 has no such launch, so it runs as
// several, and the kernel must not be able to tell.

#include <array>

#include "compute/launch/launch_shape.hpp"
#include "compute/opencl.hpp"

namespace clabi::detail {

struct KernelState;

/// The build of a kernel that serves ragged ranges.
struct RaggedKernel {
  cl::Kernel kernel;
  /// Whether it takes the whole range and the group size as two more arguments.
  bool takes_range = false;
  /// The dimensions in which it multiplies get_group_id by get_local_size.
  std::array<bool, 3> strides_by_local_size{};
};

/// The kernel to launch the pieces of `shape` with, which is built on first use. Throws InputError
/// if the kernel would compute something else in pieces. The caller holds `state.launching`.
RaggedKernel& ragged_kernel(KernelState& state, const LaunchShape& shape);

}  // namespace clabi::detail
