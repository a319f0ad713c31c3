#include "trace/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "field/storage.hpp"
#include "trace/parameters.hpp"
#include "trace/periods.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

Stepping stepping_of(const GenerationParameters& parameters) {
  if (parameters.fixedTimeStep > 0) return Stepping::fixed_time;
  return parameters.minStepSize < parameters.maxStepSize ? Stepping::adaptive
                                                         : Stepping::fixed_length;
}

Variant variant_for(const Job& job, const LocalFrame& frame) {
  const GenerationParameters& p = job.parameters;
  Variant variant{.stepping = stepping_of(p),
                  .isotropic = frame.is_isotropic(),
                  .rectilinear = frame.is_rectilinear,
                  .has_rows = frame.axes[0].samples() > 1,
                  .periodic = std::ranges::any_of(job.periods, &Period::cells),
                  .masked = FieldAccess::data(frame.field).has_invalid};
  // Adaptive steps go cell by cell unless their limits leave no room for that.
  const bool fits_cells =
      variant.stepping == Stepping::adaptive && p.minStepSize <= 0.05F && p.maxStepSize <= 1;
  variant.cellwise = variant.rectilinear || variant.periodic || variant.masked || fits_cells;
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
  return {.vectorScale = frame.vector_scale,
          .unitLength = frame.unit_length,
          .leastPiece = static_cast<float>(std::max(piece, 1e-6)),
          .marginLow = each([&](std::size_t axis) { return frame.axes[axis].margin_low(); }),
          .marginHigh = each([&](std::size_t axis) { return frame.axes[axis].margin_high(); }),
          .periodCells = each([&](std::size_t axis) { return job.periods[axis].cells; }),
          .periodLength = each([&](std::size_t axis) { return job.periods[axis].length; })};
}

void tell_choices(const Job& job, const LocalFrame& frame,
                  const std::function<void(const std::string&)>& note) {
  // Turning a plane grid's vectors leaves a rounding error across it.
  if (frame.dropped_part > 1e-3 ||
      (frame.dropped_part > 0 && frame.field.grid().direction == identity_matrix)) {
    note(
        fmt::format("the grid is flat, so the third component of the vectors, across it, is "
                    "ignored; it reaches {:.2g} of the largest component",
                    frame.dropped_part));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (job.periods[axis].cells > 0) note(describe_period(frame, axis, job.periods[axis]));
  }
}

}  // namespace

Job make_job(const TraceOptions& options, const LocalFrame& frame) {
  validate(options);
  Job job;
  job.direction = options.direction;
  job.periods = find_periods(frame, options.periodic);
  job.parameters = lower(options, frame, job.periods);
  job.attributes = find_attributes(options.attributes, frame);
  job.variant = variant_for(job, frame);
  job.variant.integrator = options.integrator;
  job.variant.loops = options.stop_at_loops;
  job.variant.measured = std::ranges::any_of(job.attributes, &WantedAttribute::is_measure);
  job.variant.ends_only = options.ends_only;
  job.info = field_info(job, frame);
  job.on_progress = options.on_progress;
  job.is_cancelled = options.is_cancelled;
  if (options.on_note) tell_choices(job, frame, options.on_note);
  return job;
}

Job make_job(const GenerationParameters& parameters, Direction direction, const LocalFrame& frame) {
  validate(parameters);
  Job job;
  job.direction = direction;
  job.parameters = lower(parameters, frame);
  job.variant = variant_for(job, frame);
  job.info = field_info(job, frame);
  return job;
}

}  // namespace clabi::detail
