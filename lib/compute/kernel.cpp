#include <fmt/format.h>

#include <mutex>

#include "clabi/compute/detail/kernel_core.hpp"
#include "clabi/error.hpp"
#include "compute/program_state.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "compute/verify.hpp"

namespace clabi::detail {

struct KernelState {
  KernelState(std::string kernel_name, std::vector<Parameter> signature, const Device& device)
      : name(std::move(kernel_name)),
        parameters(std::move(signature)),
        default_queue(Queue::default_for(device)) {}

  std::string name;
  std::vector<Parameter> parameters;
  Queue default_queue;
  cl::Kernel kernel;
  /// OpenCL keeps arguments in the kernel, so setting them and launching must be one act.
  std::mutex launching;
};

namespace {

ProgramOptions with_structs_of(const std::vector<Parameter>& parameters, ProgramOptions options) {
  for (const Parameter& parameter : parameters) options.structs.push_back(*parameter.layout);
  return options;
}

cl::NDRange to_opencl(const Extents& extents, const std::string& kernel_name) {
  std::array<std::size_t, 3> sizes{};
  for (std::size_t i = 0; i < extents.dimensions; ++i) {
    if (extents.sizes[i] < 0) {
      throw InputError(fmt::format("kernel {}: dimension {} of the range is {}, below 0",
                                   kernel_name, i, extents.sizes[i]));
    }
    sizes[i] = static_cast<std::size_t>(extents.sizes[i]);
  }
  switch (extents.dimensions) {
    case 1: return {sizes[0]};
    case 2: return {sizes[0], sizes[1]};
    case 3: return {sizes[0], sizes[1], sizes[2]};
    default: return {};
  }
}

void set_argument(KernelState& state, cl_uint index, const Argument& argument) {
  cl_int status = CL_SUCCESS;
  if (argument.memory == nullptr) {
    status = state.kernel.setArg(index, state.parameters[index].layout->size, argument.value);
  } else {
    cl_mem handle = argument.memory->handle();
    if (handle != nullptr &&
        !share_context(argument.memory->device(), state.default_queue.device())) {
      throw InputError(fmt::format("kernel {}: the buffer for argument {} {}", state.name,
                                   index + 1, other_context_advice));
    }
    status = state.kernel.setArg(index, sizeof(cl_mem), &handle);
  }
  if (status != CL_SUCCESS) {
    throw_status(status, fmt::format("set argument {} of kernel {}", index + 1, state.name));
  }
}

}  // namespace

KernelCore::KernelCore(const Program& program, const std::string& name,
                       std::vector<Parameter> parameters)
    : state_(std::make_shared<KernelState>(name, std::move(parameters), program.device())) {
  const ProgramState& source = *Access::state(program);
  state_->kernel = make_kernel(source.built(), name);
  const std::size_t count = state_->kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (count != state_->parameters.size()) {
    throw LayoutError(fmt::format("kernel {} has {} parameters in OpenCL C and {} in C++", name,
                                  count, state_->parameters.size()));
  }
  verify_arguments(source, name, state_->parameters);
}

KernelCore::KernelCore(const Device& device, std::string source, const std::string& name,
                       const std::vector<Parameter>& parameters, ProgramOptions options)
    : KernelCore(
          Program(device, std::move(source), with_structs_of(parameters, std::move(options))), name,
          parameters) {}

Route KernelCore::route(std::size_t /*index*/) const { return {}; }

void KernelCore::launch(const Queue* queue, const Range& range,
                        std::span<const Argument> arguments) const {
  KernelState& state = *state_;
  const cl::NDRange items = to_opencl(Access::items(range), state.name);
  const cl::NDRange group = to_opencl(Access::group(range), state.name);
  if (std::count(items.get(), items.get() + items.dimensions(), 0) > 0) return;

  const std::lock_guard lock(state.launching);
  for (cl_uint i = 0; i < arguments.size(); ++i) set_argument(state, i, arguments[i]);
  const cl_int status = Access::state(queue != nullptr ? *queue : state.default_queue)
                            ->queue.enqueueNDRangeKernel(state.kernel, cl::NullRange, items, group);
  if (status != CL_SUCCESS) throw_status(status, "launch kernel " + state.name);
}

}  // namespace clabi::detail
