// A queue's commands on buffers. All of them go through checked_bytes().

#include <fmt/format.h>

#include <bit>

#include "clabi/compute/queue.hpp"
#include "clabi/error.hpp"
#include "compute/device/own_memory.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

using detail::Access;
using detail::check;

/// A range of bytes that is known to lie within its buffer.
struct Bytes {
  const cl::Buffer* buffer = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
  detail::UsedBytes region{};
};

enum class Use { read, write };

Bytes checked_bytes(const detail::Stretch& stretch, const Device& device, const char* verb,
                    Use use) {
  detail::require_within(stretch, verb);
  if (stretch.count == 0) return {};
  const detail::MemoryState& memory = *Access::state(stretch.memory);
  if (!detail::share_context(memory.device, device)) {
    throw InputError(fmt::format("cannot {} a buffer that {}", verb, detail::other_context_advice));
  }
  Bytes bytes{&memory.buffer, stretch.first * stretch.element_size,
              stretch.count * stretch.element_size};
  bytes.region = memory.region(bytes.offset, bytes.size, use == Use::write);
  if (Access::state(memory.device)->mapped.conflict_with(bytes.region)) {
    throw InputError(detail::failure("buffer_mapped", "cannot {} a buffer that {}", verb,
                                     detail::mapped_advice));
  }
  return bytes;
}

/// Like checked_bytes(), for a command that lets the host see or change the bytes.
Bytes host_bytes(const detail::Stretch& stretch, const Device& device, Use use) {
  const char* verb = use == Use::read ? "read" : "write";
  const Bytes bytes = checked_bytes(stretch, device, verb, use);
  const cl_mem_flags barring =
      CL_MEM_HOST_NO_ACCESS | (use == Use::read ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
  if (bytes.size == 0 || (Access::state(stretch.memory)->flags & barring) == 0) return bytes;
  throw InputError(fmt::format(
      "the adopted buffer's CL_MEM_HOST_ flag forbids the host to {} it; make it without that "
      "flag, or go through another buffer with Queue::copy",
      verb));
}

/// Calls move(start, size, is_staged) for the part of `host` that is pinned, and for the rest.
template <class Move>
cl_int in_parts(const Device& device, const void* host, std::size_t size, const Move& move) {
  if (!detail::has_own_memory(device.info())) return move(0, size, false);
  const std::size_t pinned = std::min(size, Access::state(device)->pinned.bytes_from(host));
  const cl_int status = pinned > 0 ? move(0, pinned, false) : CL_SUCCESS;
  if (status != CL_SUCCESS || pinned == size) return status;
  return move(pinned, size - pinned, size - pinned >= 4 * detail::Staging::slot_size);
}

}  // namespace

void Queue::read_bytes(const detail::Stretch& from, void* to) const {
  const Bytes bytes = host_bytes(from, device_, Use::read);
  if (bytes.size == 0) return;
  const cl::CommandQueue& queue = state_->in_order();
  const auto move = [&](std::size_t start, std::size_t size, bool is_staged) {
    std::byte* host = static_cast<std::byte*>(to) + start;
    const std::size_t offset = bytes.offset + start;
    return is_staged
               ? Access::state(device_)->staging.read(queue, *bytes.buffer, offset, size, host)
               : queue.enqueueReadBuffer(*bytes.buffer, CL_TRUE, offset, size, host);
  };
  state_->wait_for("read a buffer", [&] { return in_parts(device_, to, bytes.size, move); });
}

void Queue::write_bytes(const detail::Stretch& to, const void* from) const {
  const Bytes bytes = host_bytes(to, device_, Use::write);
  if (bytes.size == 0) return;
  const cl::CommandQueue& queue = state_->in_order();
  const auto move = [&](std::size_t start, std::size_t size, bool is_staged) {
    const std::byte* host = static_cast<const std::byte*>(from) + start;
    const std::size_t offset = bytes.offset + start;
    return is_staged
               ? Access::state(device_)->staging.write(queue, *bytes.buffer, offset, size, host)
               : queue.enqueueWriteBuffer(*bytes.buffer, CL_TRUE, offset, size, host);
  };
  state_->wait_for("write a buffer", [&] {
    const cl_int status = in_parts(device_, from, bytes.size, move);
    // Other queues may use the buffer next.
    return status != CL_SUCCESS ? status : queue.finish();
  });
}

Event Queue::enqueue_read_bytes(const detail::Stretch& from, void* to) const {
  const Bytes bytes = host_bytes(from, device_, Use::read);
  if (bytes.size == 0) return mark();
  cl::Event done;
  check(state_->in_order().enqueueReadBuffer(*bytes.buffer, CL_FALSE, bytes.offset, bytes.size, to,
                                             nullptr, &done),
        "read a buffer");
  return detail::submitted(*this, std::move(done));
}

Event Queue::enqueue_write_bytes(const detail::Stretch& to, const void* from) const {
  const Bytes bytes = host_bytes(to, device_, Use::write);
  if (bytes.size == 0) return mark();
  cl::Event done;
  check(state_->in_order().enqueueWriteBuffer(*bytes.buffer, CL_FALSE, bytes.offset, bytes.size,
                                              from, nullptr, &done),
        "write a buffer");
  return detail::submitted(*this, std::move(done));
}

std::shared_ptr<void> Queue::map_bytes(const detail::Stretch& stretch, bool is_written) const {
  Bytes bytes = host_bytes(stretch, device_, Use::read);
  if (is_written) bytes = host_bytes(stretch, device_, Use::write);
  if (bytes.size == 0) return {};
  void* mapped = nullptr;
  state_->wait_for("map a buffer", [&] {
    cl_int status = CL_SUCCESS;
    mapped = state_->in_order().enqueueMapBuffer(
        *bytes.buffer, CL_TRUE, CL_MAP_READ | (is_written ? CL_MAP_WRITE : 0), bytes.offset,
        bytes.size, nullptr, nullptr, &status);
    return status;
  });
  // The memory keeps its device, and so the device's list, alive for the token.
  return {mapped, [state = state_, memory = stretch.memory,
                   token = Access::state(stretch.memory.device())->mapped.add(bytes.region)](
                      void* pointer) mutable {
            // Other queues may use the buffer next. A failure shows on their next command.
            state->queue.enqueueUnmapMemObject(Access::state(memory)->buffer, pointer);
            state->queue.finish();
            token.reset();
          }};
}

void Queue::fill_bytes(const detail::Stretch& stretch, const void* value) const {
  const Bytes bytes = checked_bytes(stretch, device_, "fill", Use::write);
  if (bytes.size == 0) return;
  const std::size_t element = stretch.element_size;
  const char* action = "fill a buffer";
  // Drivers fill quickly with a pattern of up to a float4. Any other is doubled by copies.
  if (std::has_single_bit(element) && element <= 16) {
    return check(clEnqueueFillBuffer(state_->in_order()(), (*bytes.buffer)(), value, element,
                                     bytes.offset, bytes.size, 0, nullptr, nullptr),
                 action);
  }
  cl_int status = CL_SUCCESS;
  const cl::Buffer one(Access::state(device_)->context(), CL_MEM_COPY_HOST_PTR, element,
                       const_cast<void*>(value), &status);
  check(status, action);
  check(state_->in_order().enqueueCopyBuffer(one, *bytes.buffer, 0, bytes.offset, element), action);
  for (std::size_t filled = element; filled < bytes.size; filled *= 2) {
    check(state_->in_order().enqueueCopyBuffer(*bytes.buffer, *bytes.buffer, bytes.offset,
                                               bytes.offset + filled,
                                               std::min(filled, bytes.size - filled)),
          action);
  }
}

void Queue::zero_bytes(const detail::Stretch& stretch) const {
  const Bytes bytes = checked_bytes(stretch, device_, "zero", Use::write);
  if (bytes.size == 0) return;
  const cl::CommandQueue& queue = state_->in_order();
  check(bytes.size % sizeof(cl_uint) == 0
            ? queue.enqueueFillBuffer(*bytes.buffer, cl_uint{0}, bytes.offset, bytes.size)
            : queue.enqueueFillBuffer(*bytes.buffer, cl_uchar{0}, bytes.offset, bytes.size),
        "zero a buffer");
}

void Queue::copy_bytes(const detail::Stretch& from, const detail::Stretch& to) const {
  const Bytes source = checked_bytes(from, device_, "copy", Use::read);
  const Bytes target = checked_bytes(to, device_, "write", Use::write);
  if (source.size == 0) return;
  if (source.region.conflicts_with(target.region)) {
    throw InputError(detail::failure(
        "buffers_overlap",
        "cannot copy {} elements onto some of themselves; go through another buffer", from.count));
  }
  check(state_->in_order().enqueueCopyBuffer(*source.buffer, *target.buffer, source.offset,
                                             target.offset, source.size),
        "copy a buffer");
}

}  // namespace clabi
