#pragma once

// Runs a thread for each device, and brings their lines to one sink in the seeds' order.

#include <functional>
#include <span>
#include <vector>

#include "clabi/field/line_sink.hpp"
#include "trace/progress.hpp"
#include "trace/team/load_balancer.hpp"

namespace clabi::detail {

/// What a device's thread works with during one run.
struct RunLink : Hooks {
  /// Returns lines whose memory can be used again.
  std::function<Streamlines()> spare{};
  /// Takes the run's next batch. It may wait for the sink, and may throw Cancelled.
  std::function<void(Streamlines)> deliver{};
};

/// One device, as the threads see it.
struct Teammate {
  BatchSize batch_size;
  /// Traces one run. It throws Cancelled when the link says so.
  std::function<void(SeedRun, const RunLink&)> trace;
};

/// Calls `sink` and `hooks` on this thread, and returns how many seeds each teammate traced. The
/// other threads have ended by the time that it returns or throws.
std::vector<std::size_t> trace_on_threads(std::span<const Teammate> teammates,
                                          std::size_t seed_count, LineSink& sink,
                                          const Hooks& hooks);

}  // namespace clabi::detail
