#include "clabi/trace/tracer.hpp"

#include "trace/tracer_access.hpp"

namespace clabi {
namespace {

const Device& first_of(const std::vector<Device>& devices) {
  if (devices.empty()) throw InputError("a Tracer was given no device; Device::all() lists them");
  return devices.front();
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

Tracer::Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz)
    : Tracer(detail::TracerAccess::make(Queue(device), detail::LocalFrame(grid, xyz),
                                        detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

const Device& Tracer::device() const { return team_.peek().leader().device(); }

std::vector<Device> Tracer::devices() const { return team_->devices(); }

void Tracer::set_field(const VectorField& field) { team_->set_field(field); }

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
  team_->trace(lines, seeds, options);
}

void Tracer::trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  detail::DeviceTracer& leader = team_->leader();
  leader.trace(lines, seeds, leader.job_for(options));
}

void Tracer::trace_into(LineSink& sink, std::span<const Point> seeds, const TraceOptions& options) {
  team_->trace(sink, seeds, options);
}

}  // namespace clabi
