#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "clabi/field/piece_sink.hpp"
#include "clabi/trace/tracer.hpp"
#include "mpi/dealer.hpp"
#include "trace/told_once.hpp"

namespace clabi::mpi::detail {

/// Traces one run at a time on another thread, which leaves the calling one free for MPI and
/// for the caller's hooks.
class RunTracer {
 public:
  RunTracer(PieceSink& sink, Tracer& tracer, std::span<const Point> seeds,
            const TraceOptions& options);
  ~RunTracer() { stop(); }

  /// Does nothing after a failure.
  void start(Run run);
  bool is_busy() const { return running_.valid(); }
  /// Waits a moment for the run to end, and calls the hooks. `part` of the whole job is done.
  void attend(std::chrono::microseconds moment, double part);
  /// Ends the run at its next launch.
  void stop();

  /// The first exception of a run or a hook, or null.
  const std::exception_ptr& failure() const { return failure_; }

 private:
  void trace(Run run);
  void call_hooks(double part);

  PieceSink& sink_;
  Tracer& tracer_;
  std::span<const Point> seeds_;
  std::vector<std::uint64_t> order_;
  const TraceOptions& options_;
  /// What the run has said. The calling thread passes it on when the run has ended.
  std::vector<Message> new_messages_;
  clabi::detail::ToldOnce messages_{options_};
  double told_part_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::exception_ptr failure_;
  std::future<void> running_;
};

}  // namespace clabi::mpi::detail
