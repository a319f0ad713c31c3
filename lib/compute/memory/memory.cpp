#include "clabi/compute/detail/memory.hpp"

#include <fmt/format.h>

#include <numeric>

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

Memory::Memory(const Stretch& part) {
  require_within(part, "make a sub-buffer of");
  if (part.count == 0) {
    if (part.memory.state_) *this = Memory(part.memory.device(), 0, 1);
    return;
  }
  MemoryState state = *part.memory.state_;
  // OpenCL has no sub-buffers of sub-buffers, and an adopted buffer may be one.
  cl_mem parent = nullptr;
  clGetMemObjectInfo(state.buffer(), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr);
  state.parent = parent != nullptr ? cl::Buffer(parent, true) : state.buffer;
  state.origin = state.buffer.getInfo<CL_MEM_OFFSET>() + part.first * part.element_size;
  state.bytes = part.count * part.element_size;
  if (const std::size_t alignment = state.device.info().sub_buffer_alignment;
      state.origin % alignment != 0) {
    throw InputError(fmt::format(
        "a sub-buffer cannot begin at element {}, because {} needs a multiple of {} bytes; begin "
        "at a multiple of {} elements, or give the kernel the whole buffer and an index",
        part.first, state.device.description(), alignment,
        alignment / std::gcd(alignment, part.element_size)));
  }
  const cl_buffer_region region{state.origin, state.bytes};
  cl_int status = CL_SUCCESS;
  state.buffer = state.parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "make a sub-buffer");
  state_ = std::make_shared<MemoryState>(std::move(state));
}

void require_within(const Stretch& stretch, const char* verb) {
  const std::size_t held = stretch.memory.bytes() / stretch.element_size;
  if (stretch.first <= held && stretch.count <= held - stretch.first) return;
  throw InputError(fmt::format("cannot {} {} elements from element {} of a buffer that holds {}",
                               verb, stretch.count, stretch.first, held));
}

std::size_t Memory::bytes() const { return state_ ? state_->bytes : 0; }
cl_mem Memory::handle() const { return state_ ? state_->buffer() : nullptr; }

const Device& Memory::device() const {
  if (!state_) throw InputError("the buffer has no device; construct it with one");
  return state_->device;
}

}  // namespace clabi::detail
