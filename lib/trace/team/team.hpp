#pragma once

#include <span>
#include <vector>

#include "clabi/trace/tracer.hpp"
#include "trace/job.hpp"

namespace clabi::detail {

/// A tracer's own device, and the tracers that help it on others.
class Team {
 public:
  explicit Team(TracerState& first) : first_(first) {}

  static const Device& leader_of(std::span<const Device> devices);
  /// Takes those that add speed.
  void enlist(std::span<const Device> others, const VectorField& field, const DeviceLimits& limits);
  std::vector<Device> devices() const;

  void set_field(const VectorField& field);
  void prepare(const TraceOptions& options);
  void trace(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options);
  void trace(Streamlines& lines, std::span<const Point> seeds, const TraceOptions& options);

 private:
  TracerState& member(std::size_t index);
  /// Builds the kernels on all devices at once, and returns each one's job. A helper that cannot
  /// build them leaves the team, which `on_note` hears of.
  std::vector<Job> jobs_for(const TraceOptions& options, const decltype(options.on_note)& on_note);
  /// Says so if the first device takes all the seeds at once.
  bool is_job_for_one(std::size_t seed_count, const TraceOptions& options) const;

  TracerState& first_;
  std::vector<Tracer> helpers_;
};

}  // namespace clabi::detail
