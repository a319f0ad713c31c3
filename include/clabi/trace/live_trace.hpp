#pragma once

#include <memory>
#include <span>

#include "clabi/trace/tracer.hpp"

namespace clabi {

/// Traces pathlines or streaklines forward through a simulation while that runs. The lines are
/// those of a FieldSeries of the same snapshots. The hooks run on a thread of the trace's own.
class LiveTrace {
 public:
  /// `release_every` and `streaklines` need a `max_time` or an `end_time` here.
  LiveTrace(const Device& device, std::span<const Point> seeds, const TraceOptions& options = {},
            const DeviceLimits& limits = {});
  LiveTrace(LiveTrace&& other) noexcept;
  LiveTrace& operator=(LiveTrace&& other) noexcept;
  /// Cancels a trace that is not finished.
  ~LiveTrace();

  /// Takes the next snapshot. A view is copied, so its memory may change at once. It waits only if
  /// the trace has fallen behind, and throws the trace's error if that has failed.
  void push(double time, const VectorField& snapshot);
  /// Ends the series, and gives the lines.
  Streamlines finish();

 private:
  struct State;
  State& state() const;
  std::unique_ptr<State> state_;
};

}  // namespace clabi
