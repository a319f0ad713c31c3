#include "clabi/compute/detail/memory.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/message.hpp"

namespace clabi::detail {

Memory::Memory(const Device& device, std::size_t count, std::size_t element_size, void* host) {
  const std::size_t limit = device.info().max_allocation;
  if (count > limit / element_size) {
    throw DeviceError(failure(
        "allocation_too_large",
        "a buffer of {} elements of {} bytes passes the largest allocation of {}, {} bytes; split "
        "the data or choose another device",
        count, element_size, device.description(), limit));
  }
  MemoryState state{device, {}, count * element_size};
  if (count > 0) {
    cl_int status = CL_SUCCESS;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (host != nullptr ? CL_MEM_USE_HOST_PTR : 0);
    state.buffer = cl::Buffer(Access::state(device)->context(), flags, state.bytes, host, &status);
    check(status, "make a buffer");
    if (host != nullptr) state.pinned_range = Access::state(device)->pinned.add(host, state.bytes);
  }
  state_ = std::make_shared<MemoryState>(std::move(state));
}

Memory::Memory(const Device& device, cl_mem adopted) {
  const cl::Buffer buffer(adopted, true);
  cl_int status = CL_SUCCESS;
  const std::size_t size = buffer.getInfo<CL_MEM_SIZE>(&status);
  check(status, "adopt a buffer");
  if (buffer.getInfo<CL_MEM_CONTEXT>()() != device.context()) {
    throw InputError(
        "the adopted buffer belongs to another context; make the Device from that "
        "context, with Device(context, id)");
  }
  state_ = std::make_shared<MemoryState>(
      MemoryState{device, buffer, size, buffer.getInfo<CL_MEM_FLAGS>()});
}

std::size_t Memory::bytes() const { return state_ ? state_->bytes : 0; }
cl_mem Memory::handle() const { return state_ ? state_->buffer() : nullptr; }

const Device& Memory::device() const {
  if (!state_) throw InputError("the buffer has no device; construct it with one");
  return state_->device;
}

}  // namespace clabi::detail
