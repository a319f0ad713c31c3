#pragma once

#include "clabi/field/line_sink.hpp"
#include "clabi/trace/device_lines.hpp"
#include "trace/rounds/batch_tracer.hpp"

namespace clabi::detail {

struct LineData;
class Progress;

/// Traces on one device. It cuts a job into batches, and brings their lines together.
class DeviceTracer {
 public:
  DeviceTracer(const Queue& queue, const GeometryMaker& make, const Schedule& schedule,
               const DeviceLimits& limits)
      : batches_(queue, make, schedule, limits) {}
  /// Uses the device's best schedule.
  DeviceTracer(const Queue& queue, const VectorField& field, const DeviceLimits& limits)
      : DeviceTracer(queue, geometry_of(field), Schedule::best_for(queue.device().info()), limits) {
  }

  const Device& device() const { return batches_.queue().device(); }
  const BatchTracer& batches() const { return batches_; }
  const VectorField& field() const { return batches_.geometry().field(); }
  /// The largest finite component that has been met in the field's vectors, in the world's units.
  double largest_component() const {
    const GeometryFacts facts = batches_.geometry().facts();
    return facts.largest_component * facts.speed_unit;
  }

  void set_field(const VectorField& field) {
    if (!batches_.has_field() || !batches_.geometry().take_field(field))
      batches_.set_field(geometry_of(field));
  }
  /// The caller can queue work behind ours, so a trace into device memory need not wait for its
  /// end.
  void share_queue_with_caller() { is_on_callers_queue_ = true; }
  /// Waits for the last trace into device memory, which may have returned before its end.
  void await_packing() { std::exchange(packing_, {}).wait(); }

  Job job_for(const TraceOptions& options) const { return make_job(options, batches_.geometry()); }
  Job job_for(const GenerationParameters& parameters, Direction direction) const {
    return make_job(parameters, direction, batches_.geometry());
  }
  /// The bytes of points that a batch aims at.
  std::size_t batch_bytes(const Job& job) const;

  /// Launches the job's kernels once. Some drivers finish compiling a kernel only then.
  void warm_up(Job job);
  void trace(Streamlines& lines, const SeedSpan& seeds, const Job& job);
  void trace(DeviceStreamlines& lines, const SeedSpan& seeds, const Job& job);
  void trace(LineSink& sink, const SeedSpan& seeds, const Job& job);
  /// Hands each batch to `deliver`, in the memory of lines that `spare` returns.
  void trace(const SeedSpan& seeds, const Job& job, const std::function<Streamlines()>& spare,
             const std::function<void(Streamlines)>& deliver);
  /// Brings the summaries of lines that this tracer has left on the device to the host.
  std::vector<LineSummary> read_summaries(const DeviceStreamlines& lines) const;
  /// As BatchTracer::take_not_followed.
  std::size_t take_not_followed() { return batches_.take_not_followed(); }
  /// As Tracer::explain.
  std::vector<std::string> explain(const Point& seed, const TraceOptions& options);

 private:
  /// Calls `take` with the seeds of each batch when that has been traced.
  void for_each_batch(const SeedSpan& seeds, const Job& job,
                      const std::function<void(std::span<const Point>)>& take);
  /// Throws InputError for what needs the points on the device to be the field's own.
  void refuse_if_embedded(std::string_view what) const;
  /// Empties `lines`, and gives them the job's frame and attributes.
  LineData& ready(Streamlines& lines, const Job& job) const;
  /// Traces up to `wanted` of the first seeds, and says how many fitted.
  std::size_t trace_batch(const SeedSpan& seeds, std::size_t wanted, const Job& job,
                          Progress& progress);
  /// Fills in the offsets and summaries, and returns the number of points.
  std::size_t trace_as_one_batch(const SeedSpan& seeds, const Job& job, Progress& progress,
                                 MadeBuffers& made);
  std::size_t batch_size(double bytes_per_seed, const Job& job) const;
  std::size_t pathline_batch_size(double bytes_per_seed, const Job& job) const;
  void append_batch(LineData& lines, std::span<const Point> seeds, std::size_t all_seeds,
                    const Job& job);
  void append_lines(LineData& lines, std::size_t seed_count, std::size_t all_seeds, const Job& job);
  /// Packs the batch on the device, and reads its points and attributes.
  void fetch_packed(const Job& job, std::span<LocalPoint> points,
                    std::span<const std::span<float>> homes);

  BatchTracer batches_;
  /// One batch's lines on their way to the host.
  MadeBuffers passing_;
  bool is_on_callers_queue_ = false;
  Event packing_;
};

}  // namespace clabi::detail
