#pragma once

#include <mutex>
#include <optional>

#include "compute/launch/launch_shape.hpp"
#include "compute/launch/ragged.hpp"
#include "compute/verify/signature.hpp"

namespace clabi::detail {

struct KernelState {
  KernelState(const Program& owner, const std::string& name, std::vector<Parameter> parameters);

  Program program;
  Queue default_queue;
  Signature signature;
  std::vector<Route> routes;
  /// The user's source, rewritten for the parameters that go through a buffer.
  std::string text;
  cl::Kernel kernel;
  GroupLimits limits;
  /// The local memory that the kernel's own variables take.
  std::size_t local_bytes = 0;
  bool is_checked;

  /// OpenCL keeps arguments in the kernel, so one lock covers setting them and launching.
  std::mutex launching;
  std::optional<RaggedKernel> ragged;
};

}  // namespace clabi::detail
