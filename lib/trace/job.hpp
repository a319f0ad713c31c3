#pragma once

#include <functional>
#include <vector>

#include "clabi/trace/options.hpp"
#include "trace/geometry.hpp"
#include "trace/series/timetable.hpp"

namespace clabi::detail {

/// Seeds, and the times of their release if each has its own.
struct SeedSpan {
  SeedSpan(std::span<const Point> positions, std::span<const double> release_times = {})
      : points(positions), times(release_times) {}

  std::size_t size() const { return points.size(); }
  SeedSpan subspan(std::size_t first, std::size_t count) const {
    return {points.subspan(first, count), times.empty() ? times : times.subspan(first, count)};
  }

  std::span<const Point> points;
  std::span<const double> times;
};

/// Throws InputError unless the options have a time for each seed, or for none.
SeedSpan with_release_times(std::span<const Point> seeds, const TraceOptions& options);

/// One call's wishes, checked and in the kernels' terms.
struct Job {
  std::size_t halves_per_seed() const { return direction == Direction::both ? 2 : 1; }
  /// Gives the variant with which steady lines leave their seeds.
  Variant first_variant() const;

  /// The termination speed is set at each launch, from `min_speed`: blocks that are read meanwhile
  /// can change the vectors' unit.
  GenerationParameters parameters{};
  double min_speed = 0;
  double max_time = HUGE_VAL;
  /// As TimeLimits::longestStep, for pathlines.
  float longest_step = 1;
  /// Steady lines start with steps that span cells, and are handed over to `variant` where needed.
  bool starts_with_spans = false;
  /// A pathline's steps may span cells if Geometry::roughness is at most this. It is 0 if they may
  /// not.
  double most_roughness = 0;
  /// It has no series if the field is steady.
  Timetable timetable;
  Stops stops{};
  std::vector<Threshold> thresholds;
  Direction direction = Direction::both;
  Variant variant;
  std::array<Periodic, 3> periodic{};
  Periods periods{};
  /// As Units::leastSubstep.
  float least_substep = 0;
  std::vector<WantedAttribute> attributes;
  std::function<void(double)> on_progress;
  std::function<bool()> is_cancelled;
};

/// Gives the variant for a leg of a pathline between these two snapshots.
Variant variant_between(const Job& job, Geometry& from, Geometry& to);

/// Throws Cancelled if the caller's hook says so.
void heed_cancel(const std::function<bool()>& is_cancelled);

/// Gives the options for a trace that the caller did not ask for.
TraceOptions without_hooks(TraceOptions options);

/// These survey a field in a file if the lines depend on all its values. The first tells
/// the options' hooks of the choices that it makes.
Job make_job(const TraceOptions& options, Geometry& geometry);
Job make_job(const GenerationParameters& parameters, Direction direction, Geometry& geometry);

}  // namespace clabi::detail
