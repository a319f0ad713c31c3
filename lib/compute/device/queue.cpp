#include "clabi/compute/queue.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "compute/device/own_memory.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"

namespace clabi {
namespace {

using detail::Access;
using detail::check;

/// A range of bytes that is known to lie within its buffer.
struct Bytes {
  const cl::Buffer* buffer = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
};

Bytes checked_bytes(const detail::Stretch& stretch, const Device& device, const char* verb) {
  const std::size_t held = stretch.memory.bytes() / stretch.element_size;
  if (stretch.first > held || stretch.count > held - stretch.first) {
    throw InputError(fmt::format("cannot {} {} elements from element {} of a buffer that holds {}",
                                 verb, stretch.count, stretch.first, held));
  }
  if (stretch.count == 0) return {};
  if (!detail::share_context(stretch.memory.device(), device)) {
    throw InputError(fmt::format("cannot {} a buffer that {}", verb, detail::other_context_advice));
  }
  return {&Access::state(stretch.memory)->buffer, stretch.first * stretch.element_size,
          stretch.count * stretch.element_size};
}

void require_host_access(const detail::Stretch& stretch, cl_mem_flags barring, const char* verb) {
  if ((Access::state(stretch.memory)->flags & (barring | CL_MEM_HOST_NO_ACCESS)) == 0) return;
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

cl::CommandQueue detail::make_queue(const cl::Context& context, const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(context, device, 0, &status);
  check(status, "make a queue");
  return queue;
}

Queue::Queue(Device device, std::shared_ptr<detail::QueueState> state)
    : device_(std::move(device)), state_(std::move(state)) {}

Queue::Queue(const Device& device) : Queue(device, std::make_shared<detail::QueueState>()) {
  detail::DeviceState& owner = *Access::state(device);
  state_->queue = detail::make_queue(owner.context(), owner.device);
}

Queue::Queue(const Device& device, cl_command_queue queue)
    : Queue(device, std::make_shared<detail::QueueState>()) {
  state_->queue = cl::CommandQueue(queue, true);
  cl_int status = CL_SUCCESS;
  const auto properties = state_->queue.getInfo<CL_QUEUE_PROPERTIES>(&status);
  check(status, "adopt a queue");
  state_->is_out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (state_->queue.getInfo<CL_QUEUE_CONTEXT>()() != device.context() ||
      state_->queue.getInfo<CL_QUEUE_DEVICE>()() != device.id()) {
    throw InputError(
        "the adopted queue belongs to another context or device; make the Device "
        "from those, with Device(context, id)");
  }
}

Queue Queue::default_for(const Device& device) {
  return {device, Access::state(device)->default_queue()};
}

void Queue::finish() const {
  state_->wait_for("finish a queue", [&] { return state_->queue.finish(); });
}

Event Queue::mark() const {
  cl::Event marker;
  check(state_->queue.enqueueMarkerWithWaitList(nullptr, &marker), "mark a queue");
  // Otherwise another queue that waits for the event might wait for ever.
  check(state_->queue.flush(), "start a queue");
  Event event;
  Access::shared(event) = std::make_shared<detail::EventState>(
      detail::EventState{marker, state_, state_->latest_launch()});
  return event;
}

cl_command_queue Queue::handle() const { return state_->queue(); }

void Queue::read_bytes(const detail::Stretch& from, void* to) const {
  const Bytes bytes = checked_bytes(from, device_, "read");
  if (bytes.size == 0) return;
  require_host_access(from, CL_MEM_HOST_WRITE_ONLY, "read");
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
  const Bytes bytes = checked_bytes(to, device_, "write");
  if (bytes.size == 0) return;
  require_host_access(to, CL_MEM_HOST_READ_ONLY, "write");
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

void Queue::zero_bytes(const detail::Stretch& stretch) const {
  const Bytes bytes = checked_bytes(stretch, device_, "zero");
  if (bytes.size == 0) return;
  const cl::CommandQueue& queue = state_->in_order();
  check(bytes.size % sizeof(cl_uint) == 0
            ? queue.enqueueFillBuffer(*bytes.buffer, cl_uint{0}, bytes.offset, bytes.size)
            : queue.enqueueFillBuffer(*bytes.buffer, cl_uchar{0}, bytes.offset, bytes.size),
        "zero a buffer");
}

void Queue::copy_bytes(const detail::Stretch& from, const detail::Stretch& to) const {
  const Bytes source = checked_bytes(from, device_, "copy");
  const Bytes target = checked_bytes(to, device_, "write");
  if (source.size == 0) return;
  check(state_->in_order().enqueueCopyBuffer(*source.buffer, *target.buffer, source.offset,
                                             target.offset, source.size),
        "copy a buffer");
}

}  // namespace clabi
