#include "trace/job.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/parameters.hpp"
#include "trace/stops/stops.hpp"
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
  if (!geometry.lets_steps_cross_cells(job.periods) || job.variant.looks_within_cells())
    return true;
  if (geometry.facts().may_be_invalid && has_long_steps(p)) return true;
  if (stepping_of(p) != Stepping::adaptive) return false;
  // Adaptive steps cross cells only if their limits ask for that, and no wall forbids it.
  return (p.minStepSize <= 0.05F && p.maxStepSize <= 1) ||
         geometry.has_steep_cells([&] { heed_cancel(job.is_cancelled); });
}

/// A substep that passes a face must reach just a little into the next cell, however thin that is.
float least_substep(double wanted, const Geometry& geometry) {
  // On a staggered grid the flow along a face jumps there, so any way past it is an error.
  if (FieldAccess::data(geometry.field()).is_staggered) wanted = std::min(wanted, 1e-4);
  wanted = std::min(wanted, 0.05 / geometry.facts().steepest_change);
  return static_cast<float>(std::max(wanted, 1e-6));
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
  job.least_substep = least_substep(adapts ? p.minStepSize : 0.005, geometry);
}

/// Lets the default steps of steady lines span cells, if most of the field is smooth enough for
/// that to pay. Ends that a long step could pass unseen rule it out.
void choose_spans(Job& job, const TraceOptions& options, Geometry& geometry) {
  const Variant& variant = job.variant;
  const bool has_own_steps = options.step || options.min_step || options.max_step ||
                             options.time_step || options.integrator != Integrator::rk4;
  if (has_own_steps || variant.loops || variant.looks_within_cells() || job.min_speed > 0 ||
      !geometry.lets_steps_cross_cells(job.periods)) {
    return;
  }
  const double usual_span =
      span_per_tolerance * job.parameters.adaptiveUpBound / geometry.usual_roughness();
  job.starts_with_spans = usual_span >= 2;
}

/// In a smooth field, a pathline's steps are at most this many cells long by default.
constexpr float longest_span = 8;

void choose_time_stepping(Job& job, const TraceOptions& options, const Geometry& geometry) {
  job.timetable = make_timetable(options, FieldAccess::series(geometry.field()));
  job.direction = direction_in_time(options);
  Variant& variant = job.variant;
  variant.unsteady = variant.timed = variant.measured = true;
  variant.stepping = options.time_step ? Stepping::fixed_time : Stepping::adaptive;
  job.longest_step = options.step || options.max_step ? job.parameters.maxStepSize : longest_span;
  // Steps of less than a cell gain nothing by crossing faces.
  if (job.longest_step > 1) job.most_roughness = 20 * job.parameters.adaptiveUpBound;
  job.least_substep = least_substep(0.001, geometry);
}

}  // namespace

Variant Job::first_variant() const {
  Variant first = variant;
  if (!starts_with_spans) return first;
  first.spans = true;
  first.cellwise = first.masked = false;
  return first;
}

SeedSpan with_release_times(std::span<const Point> seeds, const TraceOptions& options) {
  const std::size_t times = options.release_times.size();
  if (times == 0 || times == seeds.size()) return {seeds, options.release_times};
  throw InputError(failure("invalid_option", "{} has {} times for {} seeds; give one for each",
                           Option{"release_times"}, times, seeds.size()));
}

Variant variant_between(const Job& job, Geometry& from, Geometry& to) {
  Variant variant = job.variant;
  const bool adapts = variant.stepping == Stepping::adaptive;
  const auto is_smooth = [&](Geometry& snapshot) {
    return job.most_roughness > 0 && snapshot.roughness(job.most_roughness) <= job.most_roughness;
  };
  variant.masked = from.facts().may_be_invalid || to.facts().may_be_invalid;
  variant.cellwise = variant.masked || variant.looks_within_cells() ||
                     !from.lets_steps_cross_cells(job.periods) ||
                     (adapts && !(is_smooth(from) && is_smooth(to)));
  variant.spans = adapts && !variant.cellwise;
  const VectorField& field = from.field();
  variant.time_as_z = field.mesh() == nullptr && field.shape()[2] == 1 && !variant.watches &&
                      !FieldAccess::data(field).is_staggered;
  return variant;
}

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
  job.periodic = options.periodic;
  job.periods = geometry.find_periods(options.periodic);
  job.parameters = lower(options, geometry, job.periods);
  job.max_time = options.max_time.value_or(HUGE_VAL);
  job.variant.integrator = options.integrator;
  job.variant.loops = options.stop_at_loops;
  job.variant.timed = options.max_time.has_value();
  job.variant.measured =
      job.variant.timed || std::ranges::any_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.marked = !std::ranges::all_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.ends_only = options.ends_only || options.streaklines;
  add_stops(job, options, geometry);
  if (FieldAccess::series(geometry.field())) {
    choose_time_stepping(job, options, geometry);
  } else {
    refuse_series_options(options);
    choose_stepping(job, geometry);
    choose_spans(job, options, geometry);
  }
  for (const Message& message : geometry.notes(job.periods)) tell(options, message);
  return job;
}

Job make_job(const GenerationParameters& parameters, Direction direction, Geometry& geometry) {
  validate(parameters);
  if (FieldAccess::series(geometry.field()))
    throw InputError(
        failure("invalid_option", "a series needs TraceOptions, which have its times"));
  if (has_long_steps(parameters)) geometry.survey([] {});
  Job job;
  job.min_speed = parameters.terminationSpeed;
  job.direction = direction;
  job.parameters = lower(parameters, geometry);
  choose_stepping(job, geometry);
  return job;
}

}  // namespace clabi::detail
