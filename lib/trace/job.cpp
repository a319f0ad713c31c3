#include "trace/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "trace/lattice/periods.hpp"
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

Variant variant_for(const Job& job, const DeviceField& field) {
  const LocalFrame& frame = field.frame();
  const GenerationParameters& p = job.parameters;
  Variant variant{.stepping = stepping_of(p),
                  .isotropic = frame.is_isotropic(),
                  .rectilinear = frame.is_rectilinear,
                  .has_rows = frame.axes[0].samples() > 1,
                  .periodic = std::ranges::any_of(job.periods, &Period::cells),
                  .paged = !field.is_whole()};
  // Adaptive steps go cell by cell unless their limits leave no room for that.
  const bool fits_cells =
      variant.stepping == Stepping::adaptive && p.minStepSize <= 0.05F && p.maxStepSize <= 1;
  const bool may_be_invalid = frame.vectors->may_be_invalid();
  variant.cellwise = variant.rectilinear || variant.periodic || fits_cells ||
                     (may_be_invalid && has_long_steps(p));
  variant.masked = may_be_invalid && variant.cellwise;
  variant.guarded = may_be_invalid && !variant.cellwise;
  return variant;
}

FieldInfo field_info(const Job& job, const LocalFrame& frame) {
  const auto each = [](const auto& of) {
    return float3{static_cast<float>(of(0U)), static_cast<float>(of(1U)),
                  static_cast<float>(of(2U))};
  };
  double piece = job.variant.stepping == Stepping::adaptive ? job.parameters.minStepSize : 0.005;
  // A piece that passes a face must reach just a little into the next cell, however thin that is.
  for (const Axis& axis : frame.axes) piece = std::min(piece, 0.05 / axis.steepest_change());
  return {.vectorScale = 1,
          .unitLength = frame.unit_length,
          .leastPiece = static_cast<float>(std::max(piece, 1e-6)),
          .marginLow = each([&](std::size_t axis) { return frame.axes[axis].margin_low(); }),
          .marginHigh = each([&](std::size_t axis) { return frame.axes[axis].margin_high(); }),
          .periodCells = each([&](std::size_t axis) { return job.periods[axis].cells; }),
          .periodLength = each([&](std::size_t axis) { return job.periods[axis].length; }),
          .lastPoint = {},
          .blocks = {}};
}

void tell_choices(const Job& job, const LocalFrame& frame, const TraceOptions& options) {
  // Turning a plane grid's vectors leaves a rounding error across it.
  const double dropped = frame.vectors->dropped_part();
  if (dropped > 1e-3 || (dropped > 0 && frame.field.grid().direction == identity_matrix)) {
    tell(options, note("flat_grid",
                       "the grid is flat, so the third component of the vectors, across it, is "
                       "ignored; it reaches {:.2g} of the largest component",
                       dropped));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (job.periods[axis].cells > 0)
      tell(options, note("periodic_axis", "{}", describe_period(frame, axis, job.periods[axis])));
  }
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

Job make_job(const TraceOptions& options, DeviceField& field) {
  validate(options);
  const LocalFrame& frame = field.frame();
  Job job;
  job.on_progress = options.on_progress;
  job.is_cancelled = options.is_cancelled;
  job.attributes = find_attributes(options.attributes, frame);
  const double longest_step =
      std::max({options.step, options.min_step, options.max_step}).value_or(1);
  if ((options.time_step || longest_step > 1) && !frame.vectors->is_surveyed()) {
    tell(options, note("field_surveyed",
                       "the whole field is read through once, since a time step or steps of more "
                       "than a cell must know of any invalid value"));
    field.survey([&] { heed_cancel(job.is_cancelled); });
  }
  job.min_speed = options.min_speed;
  job.direction = options.direction;
  job.periods = find_periods(frame, options.periodic);
  job.parameters = lower(options, frame, job.periods);
  job.variant = variant_for(job, field);
  job.variant.integrator = options.integrator;
  job.variant.loops = options.stop_at_loops;
  job.variant.measured = std::ranges::any_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.ends_only = options.ends_only;
  job.info = field_info(job, frame);
  tell_choices(job, frame, options);
  return job;
}

Job make_job(const GenerationParameters& parameters, Direction direction, DeviceField& field) {
  validate(parameters);
  if (has_long_steps(parameters)) field.survey([] {});
  const LocalFrame& frame = field.frame();
  Job job;
  job.min_speed = parameters.terminationSpeed;
  job.direction = direction;
  job.parameters = lower(parameters, frame);
  job.variant = variant_for(job, field);
  job.info = field_info(job, frame);
  return job;
}

}  // namespace clabi::detail
