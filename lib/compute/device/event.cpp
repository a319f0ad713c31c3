#include "clabi/compute/event.hpp"

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"

namespace clabi {

Event::Event(cl_event event) {
  if (event != nullptr)
    state_ = std::make_shared<detail::EventState>(detail::EventState{cl::Event(event, true)});
}

void Event::wait() const {
  if (!state_) return;
  const cl_int status = state_->event.wait();
  // The event's own status says more than that of the wait.
  if (!is_done()) detail::check(status, "wait for an event");
}

bool Event::is_done() const {
  if (!state_) return true;
  cl_int progress = CL_QUEUED;
  const cl_int status = state_->event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &progress);
  if (const cl_int failure = progress < 0 ? progress : status; failure != CL_SUCCESS) {
    if (state_->queue) state_->queue->fail(failure, "run a command");
    detail::throw_status(failure, "run a command");
  }
  if (progress == CL_COMPLETE && state_->queue) state_->queue->note_success(state_->launch);
  return progress == CL_COMPLETE;
}

Timing Event::timing() const {
  if (!state_) return {};
  // Some drivers would answer with times that they never took.
  const cl::CommandQueue queue = state_->event.getInfo<CL_EVENT_COMMAND_QUEUE>();
  if (queue() == nullptr ||
      (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) == 0) {
    throw InputError(
        "the event has no times, because its queue keeps none; run the command on a "
        "Queue::profiled(device)");
  }
  wait();
  const auto time = [](const cl::Event& event, cl_profiling_info stage) {
    cl_ulong nanoseconds = 0;
    const cl_int status = event.getProfilingInfo(stage, &nanoseconds);
    detail::check(status, "time a command");
    return std::chrono::nanoseconds(nanoseconds);
  };
  const cl::Event& first = state_->first() != nullptr ? state_->first : state_->event;
  return {time(first, CL_PROFILING_COMMAND_QUEUED), time(first, CL_PROFILING_COMMAND_SUBMIT),
          time(first, CL_PROFILING_COMMAND_START), time(state_->event, CL_PROFILING_COMMAND_END)};
}

cl_event Event::handle() const { return state_ ? state_->event() : nullptr; }

}  // namespace clabi
