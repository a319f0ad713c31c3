#include "compute/device/queue_state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/status.hpp"

namespace clabi::detail {

const cl::CommandQueue& QueueState::in_order() const {
  if (is_out_of_order) check(queue.enqueueBarrierWithWaitList(), "order a queue's commands");
  return queue;
}

void QueueState::note_launch(const std::string& kernel) {
  const std::lock_guard lock(mutex_);
  auto found = std::ranges::find(suspects_, kernel, &Suspect::kernel);
  if (found == suspects_.end()) found = suspects_.insert(found, {kernel, 0});
  found->latest_launch = ++launches_;
}

std::uint64_t QueueState::latest_launch() {
  const std::lock_guard lock(mutex_);
  return launches_;
}

void QueueState::note_success(std::uint64_t launch) {
  const std::lock_guard lock(mutex_);
  std::erase_if(suspects_, [&](const Suspect& suspect) { return suspect.latest_launch <= launch; });
}

void QueueState::fail(cl_int status, std::string_view action) {
  const std::lock_guard lock(mutex_);
  if (suspects_.empty()) throw_status(status, action);
  std::vector<std::string_view> kernels;
  for (const Suspect& suspect : suspects_) kernels.emplace_back(suspect.kernel);
  throw DeviceError(fmt::format(
      "OpenCL failed to {}: {}.\nA kernel's failure shows only on a later call. Launched since the "
      "last good wait: {}. Run with CLABI_CHECK=1 to stop at the one at fault",
      action, explain_status(status), fmt::join(kernels, ", ")));
}

}  // namespace clabi::detail
