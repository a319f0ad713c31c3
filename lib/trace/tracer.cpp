#include "clabi/trace/tracer.hpp"

#include <fmt/format.h>

#include "trace/tracer_state.hpp"

namespace clabi {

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

Tracer::Tracer(const std::vector<Device>& devices, const VectorField& field,
               const DeviceLimits& limits)
    : Tracer(detail::Team::leader_of(devices), field, limits) {
  state_->team.enlist(std::span(devices).subspan(1), field, limits);
}

Tracer::Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz)
    : Tracer(detail::TracerState::make(Queue(device), detail::LocalFrame(grid, xyz),
                                       detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

const Device& Tracer::device() const { return state_.peek().batches.queue().device(); }

std::vector<Device> Tracer::devices() const { return state_->team.devices(); }

void Tracer::set_field(const VectorField& field) { state_->team.set_field(field); }

void Tracer::prepare(const TraceOptions& options) { state_->team.prepare(options); }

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
  detail::Job job = make_job(detail::without_hooks(options), batches.field());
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
  state_->team.trace(lines, seeds, options);
}

void Tracer::trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  state_->trace(lines, seeds, make_job(options, state_->batches.field()));
}

void Tracer::trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  state_->team.trace(sink, seeds, options);
}

}  // namespace clabi
