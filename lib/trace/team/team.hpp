#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trace/device_tracer.hpp"

namespace clabi::detail {

/// All that a Tracer owns: a DeviceTracer for each of its devices, usually one. The leader does
/// whatever cannot be shared, and the helpers take seeds off it.
class Team {
 public:
  /// Takes the arguments of the leader's constructor.
  template <class... Arguments>
  explicit Team(const Queue& queue, Arguments&&... arguments)
      : leader_(queue, std::forward<Arguments>(arguments)...) {}

  /// Makes helpers of those of `others` that add speed.
  void enlist(std::span<const Device> others, const VectorField& field, const DeviceLimits& limits);

  DeviceTracer& leader() { return leader_; }
  const DeviceTracer& leader() const { return leader_; }
  std::vector<Device> devices() const;
  /// Gives Tally::not_followed for the traces since the last call, which had these options.
  std::size_t take_not_followed(const TraceOptions& options);

  void set_field(const VectorField& field);
  void prepare(const TraceOptions& options);
  /// These give no diagnosis, since their seeds may be just a part of the caller's job.
  void trace(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options);
  void trace(Streamlines& lines, std::span<const Point> seeds, const TraceOptions& options);

 private:
  DeviceTracer& member(std::size_t index) { return index == 0 ? leader_ : *helpers_[index - 1]; }
  /// Builds the kernels on all devices at once, and returns each device's job. A helper that cannot
  /// build them leaves the team, with a note to `listener`.
  std::vector<Job> jobs_for(const TraceOptions& options, const TraceOptions& listener);
  /// Whether the leader traces these seeds alone. If helpers stay idle, a note says why.
  bool is_job_for_one(std::size_t seed_count, const TraceOptions& options) const;

  DeviceTracer leader_;
  std::vector<std::unique_ptr<DeviceTracer>> helpers_;
};

}  // namespace clabi::detail
