#include "trace/job.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "trace/parameters.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

Stepping stepping_of(const GenerationParameters& parameters) {
  if (parameters.fixedTimeStep > 0) return Stepping::fixed_time;
  return parameters.minStepSize < parameters.maxStepSize ? Stepping::adaptive
                                                         : Stepping::fixed_length;
}

/// Such a step can jump an invalid cell unseen, so any such cell changes how all lines are traced.
bool has_long_steps(const GenerationParameters& p) {
  return p.fixedTimeStep > 0 || p.maxStepSize > 1;
}

bool goes_cell_by_cell(const Job& job, Geometry& geometry) {
  const GenerationParameters& p = job.parameters;
  if (!geometry.lets_steps_cross_cells(job.periods)) return true;
  if (geometry.facts().may_be_invalid && has_long_steps(p)) return true;
  if (stepping_of(p) != Stepping::adaptive) return false;
  // Adaptive steps cross cells only if their limits ask for that, and no wall forbids it.
  return (p.minStepSize <= 0.05F && p.maxStepSize <= 1) ||
         geometry.has_steep_cells([&] { heed_cancel(job.is_cancelled); });
}

void choose_stepping(Job& job, Geometry& geometry) {
  const GenerationParameters& p = job.parameters;
  Variant& variant = job.variant;
  variant.stepping = stepping_of(p);
  variant.cellwise = goes_cell_by_cell(job, geometry);
  const bool adapts = variant.stepping == Stepping::adaptive;
  const GeometryFacts facts = geometry.facts();
  variant.paged = facts.is_paged;
  variant.masked = facts.may_be_invalid && variant.cellwise;
  variant.guarded = facts.may_be_invalid && !variant.cellwise;
  // A substep that passes a face must reach just a little into the next cell, however thin that is.
  const double substep = std::min(adapts ? p.minStepSize : 0.005, 0.05 / facts.steepest_change);
  job.least_substep = static_cast<float>(std::max(substep, 1e-6));
}

}  // namespace

void heed_cancel(const std::function<bool()>& is_cancelled) {
  if (is_cancelled && is_cancelled()) throw Cancelled("tracing was cancelled");
}

TraceOptions without_hooks(TraceOptions options) {
  options.on_note = options.on_warning = nullptr;
  options.on_message = nullptr;
  options.on_progress = nullptr;
  options.is_cancelled = nullptr;
  return options;
}

Job make_job(const TraceOptions& options, Geometry& geometry) {
  validate(options);
  Job job;
  job.on_progress = options.on_progress;
  job.is_cancelled = options.is_cancelled;
  job.attributes = find_attributes(options.attributes, geometry.field());
  const double longest_step =
      std::max({options.step, options.min_step, options.max_step}).value_or(1);
  const bool skips_faces = options.time_step || longest_step > 1 || options.min_step > 0.05;
  if (skips_faces && !geometry.facts().is_surveyed) {
    tell(options, note("field_surveyed",
                       "the whole field is read through once, since a time step or long steps "
                       "must know of any invalid value or wall"));
    geometry.survey([&] { heed_cancel(job.is_cancelled); });
  }
  job.min_speed = options.min_speed;
  job.direction = options.direction;
  job.periods = geometry.find_periods(options.periodic);
  job.parameters = lower(options, geometry, job.periods);
  choose_stepping(job, geometry);
  job.variant.integrator = options.integrator;
  job.variant.loops = options.stop_at_loops;
  job.variant.measured = std::ranges::any_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.marked = !std::ranges::all_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.ends_only = options.ends_only;
  for (const Message& message : geometry.notes(job.periods)) tell(options, message);
  return job;
}

Job make_job(const GenerationParameters& parameters, Direction direction, Geometry& geometry) {
  validate(parameters);
  if (has_long_steps(parameters)) geometry.survey([] {});
  Job job;
  job.min_speed = parameters.terminationSpeed;
  job.direction = direction;
  job.parameters = lower(parameters, geometry);
  choose_stepping(job, geometry);
  return job;
}

}  // namespace clabi::detail
