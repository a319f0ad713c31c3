#pragma once

#include <functional>
#include <vector>

#include "clabi/trace/options.hpp"
#include "trace/geometry.hpp"

namespace clabi::detail {

/// One call's wishes, checked and in the kernels' terms.
struct Job {
  std::size_t halves_per_seed() const { return direction == Direction::both ? 2 : 1; }

  /// The termination speed is set at each launch, from `min_speed`: blocks that are read meanwhile
  /// can change the vectors' unit.
  GenerationParameters parameters{};
  double min_speed = 0;
  Direction direction = Direction::both;
  Variant variant;
  Periods periods{};
  /// As Units::leastSubstep.
  float least_substep = 0;
  std::vector<WantedAttribute> attributes;
  std::function<void(double)> on_progress;
  std::function<bool()> is_cancelled;
};

/// Throws Cancelled if the caller's hook says so.
void heed_cancel(const std::function<bool()>& is_cancelled);

/// Gives the options for a trace that the caller did not ask for.
TraceOptions without_hooks(TraceOptions options);

/// These survey a field in a file if the lines depend on all its values. The first tells
/// the options' hooks of the choices that it makes.
Job make_job(const TraceOptions& options, Geometry& geometry);
Job make_job(const GenerationParameters& parameters, Direction direction, Geometry& geometry);

}  // namespace clabi::detail
