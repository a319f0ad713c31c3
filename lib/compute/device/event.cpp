#include "clabi/compute/event.hpp"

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

cl_event Event::handle() const { return state_ ? state_->event() : nullptr; }

}  // namespace clabi
