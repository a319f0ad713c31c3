#include "clabi/trace/tracer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "trace/tracer_state.hpp"

namespace clabi {
namespace {

/// For a trace that the caller did not ask for.
TraceOptions without_hooks(TraceOptions options) {
  options.on_note = nullptr;
  options.on_progress = nullptr;
  options.is_cancelled = nullptr;
  return options;
}

}  // namespace

Tracer::Tracer(std::shared_ptr<detail::TracerState> state) : state_(std::move(state)) {}

Tracer::Tracer(const Device& device, const VectorField& field, const DeviceLimits& limits)
    : Tracer(Queue(device), field, limits) {
  state_->is_on_callers_queue = false;
}

Tracer::Tracer(const Queue& queue, const VectorField& field, const DeviceLimits& limits)
    : Tracer(detail::TracerState::make(queue, detail::LocalFrame(field),
                                       detail::Schedule::best_for(queue.device().info()), limits)) {
  state_->is_on_callers_queue = true;
}

Tracer::Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz)
    : Tracer(detail::TracerState::make(Queue(device), detail::LocalFrame(grid, xyz),
                                       detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

const Device& Tracer::device() const { return state_.peek().batches.queue().device(); }

void Tracer::set_field(const VectorField& field) {
  state_->batches.set_field(detail::LocalFrame(field));
}

void Tracer::prepare(const TraceOptions& options) {
  // Some drivers finish compiling a kernel only when it is first launched.
  const detail::LocalFrame& frame = state_->batches.frame();
  detail::Job job = make_job(without_hooks(options), state_->batches.field());
  job.parameters.maxStepNum = 0;
  job.parameters.minX = job.parameters.minY = job.parameters.minZ = -INFINITY;
  job.parameters.maxX = job.parameters.maxY = job.parameters.maxZ = INFINITY;
  const Point inside = frame.field.grid().position({});
  Streamlines lines;
  state_->trace(lines, std::span(&inside, 1), job);
}

Streamlines Tracer::trace(std::span<const Point> seeds, const TraceOptions& options) {
  Streamlines lines;
  trace_into(lines, seeds, options);
  return lines;
}

Streamlines Tracer::trace(std::span<const Point> seeds, const GenerationParameters& parameters,
                          Direction direction) {
  Streamlines lines;
  state_->trace(lines, seeds, make_job(parameters, direction, state_->batches.field()));
  return lines;
}

std::vector<std::string> Tracer::explain(const Point& seed, const TraceOptions& options) {
  constexpr std::size_t log_bytes = std::size_t{32} << 20U;
  detail::BatchTracer& batches = state_->batches;
  const Log log(batches.queue().device(), log_bytes);
  const auto stop = [](detail::BatchTracer* explaining) { explaining->explain_to(std::nullopt); };
  const std::unique_ptr<detail::BatchTracer, decltype(stop)> stopper(&batches, stop);
  batches.explain_to(log);
  detail::Job job = make_job(without_hooks(options), batches.field());
  job.is_cancelled = options.is_cancelled;
  job.attributes.clear();
  job.variant.measured = job.variant.ends_only = false;
  std::vector<std::string> story;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    if (options.direction != direction && options.direction != Direction::both) continue;
    Streamlines lines;
    job.direction = direction;
    state_->trace(lines, std::span(&seed, 1), job);
    LogContents contents = log.take(batches.queue());
    for (LogRecord& record : contents.records) story.push_back(std::move(record.text));
    if (contents.dropped == 0) continue;
    const LineSummary& end = lines.summaries()[0];
    story.push_back(
        fmt::format("{} more records did not fit the log; the line ends: {}", contents.dropped,
                    to_string(direction == Direction::forward ? end.forward : end.backward)));
  }
  return story;
}

void Tracer::trace_into(Streamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  state_->trace(lines, seeds, make_job(options, state_->batches.field()));
}

void Tracer::trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  state_->trace(lines, seeds, make_job(options, state_->batches.field()));
}

void Tracer::trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  state_->trace(sink, seeds, make_job(options, state_->batches.field()));
}

}  // namespace clabi
