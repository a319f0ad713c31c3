#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compute/opencl.hpp"

namespace clabi::detail {

/// A queue, and its launches that are not yet known to have succeeded. OpenCL reports a kernel's
/// failure on some later call, and these launches are then the suspects.
class QueueState {
 public:
  cl::CommandQueue queue;
  bool is_out_of_order = false;

  /// Returns the queue, after a barrier if it runs out of order, so that the next command comes
  /// last.
  const cl::CommandQueue& in_order() const;

  void note_launch(const std::string& kernel);
  std::uint64_t latest_launch();
  /// Records that all launches up to this number have succeeded.
  void note_success(std::uint64_t launch);
  /// Throws DeviceError with the suspects.
  [[noreturn]] void fail(cl_int status, std::string_view action);

  /// Runs a call that waits for the queue and returns a status.
  template <class Call>
  void wait_for(std::string_view action, const Call& call) {
    const std::uint64_t latest = latest_launch();
    if (const cl_int status = call(); status != CL_SUCCESS) fail(status, action);
    note_success(latest);
  }

 private:
  struct Suspect {
    std::string kernel;
    std::uint64_t latest_launch;
  };

  std::mutex mutex_;
  std::uint64_t launches_ = 0;
  std::vector<Suspect> suspects_;
};

}  // namespace clabi::detail
