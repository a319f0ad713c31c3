// Validates and queues a launch. Every launch goes through this file.

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "compute/launch/guards.hpp"
#include "compute/launch/kernel_state.hpp"
#include "compute/status.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

using Kind = Parameter::Kind;

class Launch {
 public:
  Launch(KernelState& state, const Queue& queue, const LaunchShape& shape,
         std::span<const Argument> arguments)
      : state_(state), queue_(queue), shape_(shape), arguments_(arguments) {}

  void validate() const {
    require_own(queue_.device(), [&] { return "the queue for kernel " + state_.signature.kernel; });
    std::size_t local_bytes = state_.local_bytes;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Parameter& parameter = state_.signature.host[i];
      if (arguments_[i].memory != nullptr) validate_memory(i);
      if (parameter.kind == Kind::local) local_bytes += checked_local_bytes(i, local_bytes);
      if (parameter.kind == Kind::sampler) require_own(sampler(i).device, [&] { return name(i); });
    }
  }

  void run(std::span<const Event> after, Event* done) {
    // A barrier makes the guards' copies and every piece of the range wait too.
    if (!after.empty()) queue_.barrier({after.begin(), after.end()});
    if (state_.is_checked) guard_buffers();

    if (shape_.count() > 0) enqueue_all(done != nullptr);
    Access::state(queue_)->note_launch(state_.signature.kernel);
    if (guards_) guards_->check_and_commit();
    if (done == nullptr) return;
    *done =
        last_() == nullptr ? queue_.mark() : submitted(queue_, std::move(last_), std::move(first_));
  }

 private:
  std::string name(std::size_t index) const { return state_.signature.describe(index); }
  const DeviceInfo& device() const { return queue_.device().info(); }
  const SamplerState& sampler(std::size_t index) const {
    return *static_cast<const SamplerState*>(arguments_[index].value);
  }

  template <class Describe>
  void require_own(const Device& owner, const Describe& what) const {
    if (share_context(owner, state_.default_queue.device())) return;
    throw InputError(fmt::format("{} {}", what(), other_context_advice));
  }

  void validate_memory(std::size_t index) const {
    const Parameter& parameter = state_.signature.host[index];
    const Memory& memory = *arguments_[index].memory;
    if (memory.handle() != nullptr) {
      require_own(memory.device(), [&] { return name(index); });
      validate_access(index, Access::state(memory)->flags);
      validate_region(index);
    }
    if (parameter.per_item && memory.bytes() / parameter.layout->size < shape_.count()) {
      throw InputError(failure(
          "buffer_too_short", "{} needs one element for each of {} work-items, but holds {}",
          name(index), shape_.count(), memory.bytes() / parameter.layout->size));
    }
    if (parameter.kind == Kind::constant && memory.bytes() > device().constant_memory) {
      throw InputError(
          fmt::format("{} has {} bytes, and the limit for constant memory is {}; make it global",
                      name(index), memory.bytes(), device().constant_memory));
    }
  }

  /// Drivers do not check these flags, and the result is undefined.
  void validate_access(std::size_t index, cl_mem_flags flags) const {
    const Parameter& parameter = state_.signature.host[index];
    const bool is_barred_write = is_written(index) && (flags & CL_MEM_READ_ONLY) != 0;
    const bool is_barred_read =
        (!is_written(index) || parameter.reads_image) && (flags & CL_MEM_WRITE_ONLY) != 0;
    if (!is_barred_write && !is_barred_read) return;
    throw InputError(fmt::format("{} is {}, but its buffer is {}; make it CL_MEM_READ_WRITE",
                                 name(index), is_barred_write ? "written" : "read",
                                 is_barred_write ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"));
  }

  bool is_written(std::size_t index) const {
    const Parameter& parameter = state_.signature.host[index];
    return parameter.kind == Kind::buffer || parameter.writes_image;
  }

  UsedBytes region(std::size_t index) const {
    const Memory* memory = arguments_[index].memory;
    if (memory == nullptr || memory->handle() == nullptr) return {};
    return Access::state(*memory)->region(0, memory->bytes(), is_written(index));
  }

  void validate_region(std::size_t index) const {
    const MemoryState& memory = *Access::state(*arguments_[index].memory);
    const UsedBytes own = region(index);
    if (Access::state(memory.device)->mapped.conflict_with(own))
      throw InputError(failure("buffer_mapped", "{} {}", name(index), mapped_advice));
    if (memory.parent() == nullptr) return;
    for (std::size_t other = 0; other < arguments_.size(); ++other) {
      // OpenCL lets a kernel take one buffer twice.
      if (!own.conflicts_with(region(other)) ||
          arguments_[other].memory->handle() == memory.buffer())
        continue;
      throw InputError(failure("buffers_overlap",
                               "{} is a sub-buffer that overlaps argument {}, and one of them is "
                               "written; give the kernel the whole buffer and indices",
                               name(index), other + 1));
    }
  }

  std::size_t checked_local_bytes(std::size_t index, std::size_t taken) const {
    const std::size_t element = state_.signature.host[index].layout->size;
    const std::size_t most =
        (device().local_memory - std::min(taken, device().local_memory)) / element;
    const std::size_t count = arguments_[index].local_count;
    if (count == 0 || count > most) {
      throw InputError(
          fmt::format("{} asks for {} elements of local memory; it must be from 1 to {}",
                      name(index), count, most));
    }
    return count * element;
  }

  void guard_buffers() {
    guards_.emplace(queue_, state_.signature, shape_.count());
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Memory* memory = arguments_[i].memory;
      if (state_.signature.host[i].kind == Kind::buffer && memory->handle() != nullptr)
        guards_->add(i, *memory);
    }
  }

  cl_int set_argument(cl::Kernel& kernel, cl_uint index) {
    const Parameter& parameter = state_.signature.host[index];
    const Argument& argument = arguments_[index];
    if (argument.memory != nullptr) {
      cl_mem handle = guards_ ? guards_->stand_in(*argument.memory) : argument.memory->handle();
      return kernel.setArg(index, sizeof(cl_mem), &handle);
    }
    if (parameter.kind == Kind::local)
      return kernel.setArg(index, argument.local_count * parameter.layout->size, nullptr);
    if (parameter.kind == Kind::sampler) return kernel.setArg(index, sampler(index).sampler);
    if (!state_.routes[index].through_buffer)
      return kernel.setArg(index, parameter.layout->size, argument.value);
    // Each launch gets a new buffer, since earlier launches may not have read theirs yet.
    cl_int status = CL_SUCCESS;
    routed_.emplace_back(Access::state(queue_.device())->context(),
                         CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, parameter.layout->size,
                         const_cast<void*>(argument.value), &status);
    return status != CL_SUCCESS ? status : kernel.setArg(index, routed_.back());
  }

  void set_arguments(cl::Kernel& kernel) {
    for (cl_uint i = 0; i < arguments_.size(); ++i) {
      if (const cl_int status = set_argument(kernel, i); status != CL_SUCCESS)
        throw_status(status, "set " + name(i));
    }
  }

  void enqueue(const cl::Kernel& kernel, const Piece& piece, bool wants_event) {
    cl_event made = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(
        Access::state(queue_)->in_order()(), kernel(), static_cast<cl_uint>(shape_.dimensions),
        piece.offset == Sizes{} ? nullptr : piece.offset.data(), piece.shape.items.data(),
        piece.shape.group[0] == 0 ? nullptr : piece.shape.group.data(), 0, nullptr,
        wants_event ? &made : nullptr);
    if (status != CL_SUCCESS)
      Access::state(queue_)->fail(status, "launch kernel " + state_.signature.kernel);
    if (!wants_event) return;
    if (first_() == nullptr) first_ = std::move(last_);
    last_ = cl::Event(made);
  }

  void enqueue_all(bool wants_event) {
    const std::lock_guard lock(state_.launching);
    if (!shape_.is_ragged()) {
      set_arguments(state_.kernel);
      return enqueue(state_.kernel, {{}, shape_}, wants_event);
    }
    RaggedKernel& ragged = ragged_kernel(state_, shape_);
    cl::Kernel& kernel = ragged.kernel;
    set_arguments(kernel);
    auto index = static_cast<cl_uint>(arguments_.size());
    for (const Sizes& sizes : {shape_.items, shape_.group}) {
      const uint4 value{static_cast<cl_uint>(sizes[0]), static_cast<cl_uint>(sizes[1]),
                        static_cast<cl_uint>(sizes[2]), 1};
      if (ragged.takes_range) check(kernel.setArg(index++, value), "describe a range");
    }
    for (const Piece& piece : pieces_of(shape_)) enqueue(kernel, piece, wants_event);
  }

  KernelState& state_;
  const Queue& queue_;
  LaunchShape shape_;
  std::span<const Argument> arguments_;
  std::optional<Guards> guards_;
  std::vector<cl::Buffer> routed_;
  cl::Event first_;
  cl::Event last_;
};

}  // namespace

void KernelCore::launch(const Queue* queue, const Range& range, std::span<const Argument> arguments,
                        std::span<const Event> after, Event* done) const {
  Launch launch(*state_, queue != nullptr ? *queue : state_->default_queue,
                checked_shape(range, state_->limits, state_->signature.kernel), arguments);
  launch.validate();
  launch.run(after, done);
}

}  // namespace clabi::detail
