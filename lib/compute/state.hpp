#pragma once

// The shared state behind Device, Event, Sampler and Buffer.

#include <memory>
#include <mutex>

#include "clabi/compute/queue.hpp"
#include "clabi/compute/range.hpp"
#include "compute/device/queue_state.hpp"
#include "compute/memory/pinned_ranges.hpp"
#include "compute/memory/regions.hpp"
#include "compute/memory/staging.hpp"
#include "compute/opencl.hpp"

namespace clabi::detail {

struct EventState {
  cl::Event event;
  /// The queue of a command that clabi made, and the number of its latest launch at that time.
  std::shared_ptr<QueueState> queue{};
  std::uint64_t launch = 0;
  /// The first command of a launch that took several.
  cl::Event first{};
};

struct SamplerState {
  Device device;
  cl::Sampler sampler;
};

struct DeviceState {
  cl::Device device;
  DeviceInfo info;

  /// These are made on first use, since listing devices should not wake them.
  const cl::Context& context();
  const std::shared_ptr<QueueState>& default_queue();

  std::mutex mutex;
  cl::Context made_context;
  std::shared_ptr<QueueState> made_queue;
  Staging staging;
  PinnedRanges pinned;
  MappedRegions mapped;
};

struct MemoryState {
  Device device;
  cl::Buffer buffer;
  std::size_t bytes = 0;
  /// The flags that an adopted buffer was made with.
  cl_mem_flags flags = 0;
  std::shared_ptr<void> pinned_range{};
  /// A sub-buffer lies in `parent`, from byte `origin` on.
  cl::Buffer parent{};
  std::size_t origin = 0;

  UsedBytes region(std::size_t offset, std::size_t size, bool is_written) const {
    return {parent() != nullptr ? parent() : buffer(), origin + offset, size, is_written};
  }
};

struct Access {
  template <class Handle>
  static auto* state(const Handle& handle) {
    return handle.state_.get();
  }
  template <class Handle>
  static auto& shared(Handle& handle) {
    return handle.state_;
  }
  static const Extents& items(const Range& range) { return range.items_; }
  static const Extents& group(const Range& range) { return range.group_; }
  static bool may_shrink(const Range& range) { return range.may_shrink_; }
};

cl::CommandQueue make_queue(const cl::Context& context, const cl::Device& device,
                            cl_command_queue_properties properties = 0);

/// Starts the queue, and gives the event of the command that it got last. `first` began that
/// command's work, if another command did.
Event submitted(const Queue& queue, cl::Event last, cl::Event first = {});

/// Throws InputError, with `verb` in it, if the stretch passes the end of its buffer.
void require_within(const Stretch& stretch, const char* verb);

/// Whether buffers and kernels of one device can be used with the other.
bool share_context(const Device& one, const Device& other);

inline constexpr std::string_view other_context_advice =
    "belongs to another context; each Device::best() makes a new one, so keep one Device and copy "
    "it";

}  // namespace clabi::detail
