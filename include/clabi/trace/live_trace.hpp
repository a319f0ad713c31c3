#pragma once

#include <memory>
#include <span>

#include "clabi/trace/tracer.hpp"

namespace clabi {

/// Traces pathlines or streaklines forward through a running simulation. The lines are the same as
/// from a FieldSeries of those snapshots. The callbacks run on the trace's own thread.
class LiveTrace {
 public:
  /// `release_every` and `streaklines` need a `max_time` or an `end_time` here.
  LiveTrace(const Device& device, std::span<const Point> seeds, const TraceOptions& options = {},
            const DeviceLimits& limits = {});
  LiveTrace(LiveTrace&& other) noexcept;
  LiveTrace& operator=(LiveTrace&& other) noexcept;
  /// Cancels a trace that is not finished.
  ~LiveTrace();

  /// Adds the next snapshot. A view is copied, so you may change its memory at once. The call waits
  /// only if the trace has fallen behind, and throws the trace's error if that has failed.
  void push(double time, const VectorField& snapshot);
  /// Ends the series, and gives the lines.
  Streamlines finish();

 private:
  struct State;
  State& state() const;
  std::unique_ptr<State> state_;
};

}  // namespace clabi
