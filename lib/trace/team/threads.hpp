#pragma once

// A thread for each device, whose lines reach one sink in the seeds' order.

#include <functional>
#include <span>
#include <vector>

#include "clabi/field/line_sink.hpp"
#include "trace/team/turns.hpp"

namespace clabi::detail {

struct Hooks {
  std::function<void(double)> on_progress{};
  std::function<bool()> is_cancelled{};
};

/// What a device's thread works with during one run.
struct RunLink : Hooks {
  /// Lines whose memory can be used again.
  std::function<Streamlines()> spare{};
  /// Takes the run's next batch. It may wait for the sink, and may throw Cancelled.
  std::function<void(Streamlines)> deliver{};
};

struct Teammate {
  Appetite appetite;
  /// It ends by throwing Cancelled when the link says so.
  std::function<void(SeedRun, const RunLink&)> trace;
};

/// Calls `sink` and `hooks` on this thread, and returns how many seeds each worker traced. However
/// it ends, the other threads have ended before.
std::vector<std::size_t> trace_on_threads(std::span<const Teammate> workers, std::size_t seed_count,
                                          LineSink& sink, const Hooks& hooks);

}  // namespace clabi::detail
