#include "clabi/trace/tracer.hpp"

#include "field/storage.hpp"
#include "trace/diagnosis/diagnosis.hpp"
#include "trace/tracer_access.hpp"

namespace clabi {
namespace {

const Device& first_of(const std::vector<Device>& devices) {
  if (devices.empty()) throw InputError("a Tracer was given no device; Device::all() lists them");
  return devices.front();
}

/// Counts the lines on their way to the caller's sink.
struct CountingSink : LineSink {
  CountingSink(LineSink& to, detail::LineCounter& by) : sink(to), counter(by) {}

  void write(const Streamlines& lines) override {
    counter.add(lines);
    sink.write(lines);
  }

  LineSink& sink;
  detail::LineCounter& counter;
};

/// Runs `trace`, and diagnoses the lines that it adds to the counter. The counter is null if nobody
/// would hear the warnings.
void with_diagnosis(detail::Team& team, std::span<const Point> seeds, const TraceOptions& options,
                    const std::function<void(detail::LineCounter*)>& trace) {
  if (seeds.empty() || !detail::hears_warnings(options)) {
    trace(nullptr);
    if (!seeds.empty() && options.on_note) detail::diagnose({}, team.leader(), seeds, options);
    return;
  }
  const detail::DeviceTracer& leader = team.leader();
  detail::LineCounter counter(leader.field(), options.ends_only, seeds.size());
  team.take_not_followed(options);
  trace(&counter);
  counter.add_not_followed(team.take_not_followed(options));
  detail::diagnose(counter.tally(), leader, seeds, options);
}

}  // namespace

Tracer::Tracer(std::shared_ptr<detail::Team> team) : team_(std::move(team)) {}

Tracer::Tracer(const Device& device, const VectorField& field, const DeviceLimits& limits)
    : Tracer(std::make_shared<detail::Team>(Queue(device), field, limits)) {}

Tracer::Tracer(const Queue& queue, const VectorField& field, const DeviceLimits& limits)
    : Tracer(std::make_shared<detail::Team>(queue, field, limits)) {
  team_->leader().share_queue_with_caller();
}

Tracer::Tracer(const std::vector<Device>& devices, const VectorField& field,
               const DeviceLimits& limits)
    : Tracer(first_of(devices), field, limits) {
  team_->enlist(std::span(devices).subspan(1), field, limits);
}

Tracer::Tracer(const Device& device, const FieldSeries& series, const DeviceLimits& limits)
    : Tracer(device, detail::FieldAccess::first(series), limits) {}

Tracer::Tracer(const Queue& queue, const FieldSeries& series, const DeviceLimits& limits)
    : Tracer(queue, detail::FieldAccess::first(series), limits) {}

Tracer::Tracer(const std::vector<Device>& devices, const FieldSeries& series,
               const DeviceLimits& limits)
    : Tracer(devices, detail::FieldAccess::first(series), limits) {}

Tracer::Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz)
    : Tracer(detail::TracerAccess::make(Queue(device), detail::geometry_of(grid, xyz),
                                        detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

const Device& Tracer::device() const { return team_.peek().leader().device(); }

std::vector<Device> Tracer::devices() const { return team_->devices(); }

void Tracer::set_field(const VectorField& field) { team_->set_field(field); }

void Tracer::set_series(const FieldSeries& series) {
  set_field(detail::FieldAccess::first(series));
}

void Tracer::prepare(const TraceOptions& options) { team_->prepare(options); }

Streamlines Tracer::trace(std::span<const Point> seeds, const TraceOptions& options) {
  Streamlines lines;
  trace_into(lines, seeds, options);
  return lines;
}

Streamlines Tracer::trace(std::span<const Point> seeds, const GenerationParameters& parameters,
                          Direction direction) {
  Streamlines lines;
  detail::DeviceTracer& leader = team_->leader();
  leader.trace(lines, seeds, leader.job_for(parameters, direction));
  return lines;
}

std::vector<std::string> Tracer::explain(const Point& seed, const TraceOptions& options) {
  return team_->leader().explain(seed, options);
}

void Tracer::trace_into(Streamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  if (const auto all = detail::repeat_releases(seeds, options, team_->leader().field()))
    return trace_into(lines, all->seeds, all->options);
  with_diagnosis(*team_, seeds, options, [&](detail::LineCounter* counter) {
    team_->trace(lines, seeds, options);
    if (counter != nullptr) counter->add(lines);
  });
}

void Tracer::trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  if (const auto all = detail::repeat_releases(seeds, options, team_->leader().field()))
    return trace_into(lines, all->seeds, all->options);
  detail::DeviceTracer& leader = team_->leader();
  with_diagnosis(*team_, seeds, options, [&](detail::LineCounter* counter) {
    leader.trace(lines, detail::with_release_times(seeds, options), leader.job_for(options));
    if (counter != nullptr) counter->add(leader.read_summaries(lines));
  });
}

void Tracer::trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  if (const auto all = detail::repeat_releases(seeds, options, team_->leader().field()))
    return trace_into(sink, all->seeds, all->options);
  with_diagnosis(*team_, seeds, options, [&](detail::LineCounter* counter) {
    if (counter == nullptr) return team_->trace(sink, seeds, options);
    CountingSink counting(sink, *counter);
    team_->trace(counting, seeds, options);
  });
}

}  // namespace clabi
