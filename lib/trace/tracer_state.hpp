#pragma once

#include "clabi/trace/tracer.hpp"
#include "trace/rounds/batch_tracer.hpp"
#include "trace/team/team.hpp"

namespace clabi::detail {

struct LineData;
class Progress;

/// Cuts a job into batches, and brings their lines together.
struct TracerState {
  TracerState(const Queue& queue, LocalFrame frame, const Schedule& schedule,
              const DeviceLimits& limits)
      : batches(queue, std::move(frame), schedule, limits) {}

  /// A Tracer on a schedule other than the device's best.
  static Tracer make(const Queue& queue, LocalFrame frame, const Schedule& schedule,
                     const DeviceLimits& limits = {});
  static TracerState& of(Tracer& tracer) { return *tracer.state_; }

  void trace(Streamlines& lines, std::span<const Point> seeds, const Job& job);
  void trace(DeviceStreamlines& lines, std::span<const Point> seeds, const Job& job);
  void trace(LineSink& sink, std::span<const Point> seeds, const Job& job);
  /// Some drivers finish compiling a kernel only when it is first launched.
  void warm_up(Job job);

  /// Calls take(count) when each batch of `count` seeds has been traced.
  void for_each_batch(std::span<const Point> seeds, const Job& job,
                      const std::function<void(std::size_t)>& take);
  /// Empties `lines` for the job's.
  LineData& ready(Streamlines& lines, const Job& job) const;
  /// Traces up to `wanted` of the first seeds, and says how many fitted.
  std::size_t trace_batch(std::span<const Point> seeds, std::size_t wanted, const Job& job,
                          Progress& progress);
  /// Fills in the offsets and summaries, and returns the number of points.
  std::size_t trace_as_one_batch(std::span<const Point> seeds, const Job& job, Progress& progress,
                                 MadeBuffers& made);
  /// The bytes of points that a batch aims at.
  std::size_t batch_bytes(const Job& job) const;
  std::size_t batch_size(double bytes_per_seed, const Job& job) const;
  void append_batch(LineData& lines, std::size_t seed_count, std::size_t all_seeds, const Job& job);
  /// Packs the batch on the device, and reads its points and attributes.
  void fetch_packed(const Job& job, std::span<LocalPoint> points,
                    std::span<const std::span<float>> homes);

  BatchTracer batches;
  Team team{*this};
  /// One batch's lines on their way to the host.
  MadeBuffers passing;
  bool is_on_callers_queue = false;
  /// The end of the last trace into device memory, which may have returned before it.
  Event packing;
};

}  // namespace clabi::detail
