#include "clabi/compute/queue.hpp"

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"

namespace clabi {

using detail::Access;
using detail::check;

cl::CommandQueue detail::make_queue(const cl::Context& context, const cl::Device& device,
                                    cl_command_queue_properties properties) {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(context, device, properties, &status);
  check(status, "make a queue");
  return queue;
}

Event detail::submitted(const Queue& queue, cl::Event last, cl::Event first) {
  const std::shared_ptr<QueueState>& state = Access::shared(queue);
  // Otherwise another queue that waits for the event might wait for ever.
  check(state->queue.flush(), "start a queue");
  Event event;
  Access::shared(event) = std::make_shared<EventState>(
      EventState{std::move(last), state, state->latest_launch(), std::move(first)});
  return event;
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

Queue Queue::profiled(const Device& device) {
  detail::DeviceState& owner = *Access::state(device);
  auto state = std::make_shared<detail::QueueState>();
  state->queue = detail::make_queue(owner.context(), owner.device, CL_QUEUE_PROFILING_ENABLE);
  return {device, std::move(state)};
}

void Queue::barrier(const std::vector<Event>& after) const {
  std::vector<cl::Event> waits;
  for (const Event& event : after) {
    if (event.handle() != nullptr) waits.push_back(Access::state(event)->event);
  }
  if (!waits.empty()) check(state_->queue.enqueueBarrierWithWaitList(&waits), "wait for events");
}

void Queue::finish() const {
  state_->wait_for("finish a queue", [&] { return state_->queue.finish(); });
}

Event Queue::mark() const {
  cl::Event marker;
  check(state_->queue.enqueueMarkerWithWaitList(nullptr, &marker), "mark a queue");
  return detail::submitted(*this, std::move(marker));
}

cl_command_queue Queue::handle() const { return state_->queue(); }

}  // namespace clabi
