#include "clabi/trace/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "trace/parameters.hpp"
#include "trace/tracer_state.hpp"

namespace clabi {
namespace detail {
namespace {

std::size_t halves_per_seed(Direction direction) { return direction == Direction::both ? 2 : 1; }

std::size_t most_seeds(const Schedule& schedule, Direction direction) {
  return std::max<std::size_t>(1,
                               schedule.launch_steps / Schedule::tile / halves_per_seed(direction));
}

}  // namespace

Tracer TracerState::make(const Device& device, LocalFrame frame, const Schedule& schedule) {
  return Tracer(std::make_unique<TracerState>(device, std::move(frame), schedule));
}

std::size_t TracerState::batch_size(double bytes_per_seed, Direction direction) const {
  const Schedule& schedule = batches.schedule();
  const auto seeds_in = [&](std::size_t bytes) {
    return static_cast<std::size_t>(static_cast<double>(bytes) / bytes_per_seed);
  };
  const std::size_t busy = std::min(schedule.busy_lines, seeds_in(schedule.most_batch_bytes / 2));
  return std::clamp<std::size_t>(std::max(seeds_in(schedule.batch_bytes), busy), 1,
                                 most_seeds(schedule, direction));
}

std::size_t TracerState::trace_batch(std::span<const Point> seeds, std::size_t wanted,
                                     const GenerationParameters& parameters, Direction direction) {
  std::size_t count = std::min(wanted, seeds.size());
  while (!batches.trace(seeds.first(count), parameters, direction)) {
    if (count == 1) {
      throw DeviceError(fmt::format(
          "a single line outgrows the {} MB that {} has for points; lower the step or length limit",
          batches.schedule().most_batch_bytes >> 20U, batches.queue().device().description()));
    }
    count = std::max<std::size_t>(1, count / 4);
  }
  return count;
}

void TracerState::append_batch(LineData& lines, std::size_t seed_count, std::size_t all_seeds) {
  const Queue& queue = batches.queue();
  const std::size_t count =
      batches.measure(lines.points.size(), passing.offsets, passing.summaries);
  queue.read(passing.offsets, lines.offsets.extend(seed_count), 1);
  queue.read(passing.summaries, lines.summaries.extend(seed_count));
  if (count == 0) return;

  if (lines.points.size() == 0 && seed_count < all_seeds) {
    lines.points.expect((count / seed_count + 1) * (all_seeds + all_seeds / 4));
  }
  const std::span<float> home(lines.points.extend(count).data()->data(), 3 * count);
  const bool in_place = queue.device().info().type == DeviceType::cpu;
  if (!in_place) make_room(passing.points, queue.device(), home.size());
  const Buffer<float> packed =
      in_place ? Buffer<float>::over(queue.device(), home) : passing.points;
  batches.pack(passing.offsets, passing.summaries, packed);
  queue.read(packed, home);
}

void TracerState::trace(Streamlines& lines, std::span<const Point> seeds,
                        const GenerationParameters& parameters, Direction direction) {
  // A failure leaves `lines` empty, not half filled.
  Streamlines filling = std::exchange(lines, {});
  LineData& data = FieldAccess::recycle(filling);
  data.to_world = batches.frame().to_world;
  // The first batch is a guess, and each one after it learns from the one before.
  const double guessed_points = std::min(parameters.maxStepNum, 1024U) + 1.0 * Schedule::tile;
  double bytes_per_seed =
      guessed_points * static_cast<double>(halves_per_seed(direction) * sizeof(LocalPoint));
  for (std::size_t done = 0; done < seeds.size();) {
    const std::size_t count = trace_batch(
        seeds.subspan(done), batch_size(bytes_per_seed, direction), parameters, direction);
    append_batch(data, count, seeds.size());
    bytes_per_seed = static_cast<double>(batches.store().bytes_used()) / static_cast<double>(count);
    done += count;
  }
  lines = std::move(filling);
}

void TracerState::trace(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const GenerationParameters& parameters, Direction direction) {
  const Queue& queue = batches.queue();
  lines.line_count = lines.point_count = 0;
  lines.to_world = batches.frame().to_world;
  if (seeds.empty()) {
    make_room(lines.offsets, queue.device(), 1);
    queue.zero(lines.offsets);
  } else if (seeds.size() <= most_seeds(batches.schedule(), direction) &&
             batches.trace(seeds, parameters, direction)) {
    const std::size_t count = batches.measure(0, lines.offsets, lines.summaries);
    make_room(lines.points, queue.device(), 3 * count);
    batches.pack(lines.offsets, lines.summaries, lines.points);
    lines.line_count = seeds.size();
    lines.point_count = count;
  } else {
    throw DeviceError(fmt::format(
        "the lines of {} seeds are more than {} can keep at once; trace fewer seeds a call, or "
        "trace into host memory",
        seeds.size(), queue.device().description()));
  }
  queue.finish();
}

}  // namespace detail

Tracer::Tracer(std::unique_ptr<detail::TracerState> state) : state_(std::move(state)) {}

Tracer::Tracer(const Device& device, const VectorField& field)
    : Tracer(detail::TracerState::make(device, detail::LocalFrame(field),
                                       detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(const Device& device, const UniformGridInfo& grid, std::span<const float> xyz)
    : Tracer(detail::TracerState::make(device, detail::LocalFrame(grid, xyz),
                                       detail::Schedule::best_for(device.info()))) {}

Tracer::Tracer(Tracer&&) noexcept = default;
Tracer& Tracer::operator=(Tracer&&) noexcept = default;
Tracer::~Tracer() = default;

void Tracer::prepare(const TraceOptions& options) {
  // Some drivers finish compiling a kernel only when it is first launched.
  const detail::LocalFrame& frame = state_->batches.frame();
  GenerationParameters parameters = lower(options, frame);
  parameters.maxStepNum = 0;
  const Point inside = frame.field.grid().origin;
  Streamlines lines;
  state_->trace(lines, std::span(&inside, 1), parameters, options.direction);
}

Streamlines Tracer::trace(std::span<const Point> seeds, const TraceOptions& options) {
  Streamlines lines;
  trace_into(lines, seeds, options);
  return lines;
}

Streamlines Tracer::trace(std::span<const Point> seeds, const GenerationParameters& parameters,
                          Direction direction) {
  Streamlines lines;
  state_->trace(lines, seeds, lower(parameters, state_->batches.frame()), direction);
  return lines;
}

std::vector<std::string> Tracer::explain(const Point& seed, const TraceOptions& options) {
  constexpr std::size_t log_bytes = std::size_t{32} << 20U;
  detail::BatchTracer& batches = state_->batches;
  const Log log(batches.queue().device(), log_bytes);
  const auto stop = [](detail::BatchTracer* explaining) { explaining->explain_to(std::nullopt); };
  const std::unique_ptr<detail::BatchTracer, decltype(stop)> stopper(&batches, stop);
  batches.explain_to(log);
  std::vector<std::string> story;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    if (options.direction != direction && options.direction != Direction::both) continue;
    Streamlines lines;
    state_->trace(lines, std::span(&seed, 1), lower(options, batches.frame()), direction);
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
  state_->trace(lines, seeds, lower(options, state_->batches.frame()), options.direction);
}

void Tracer::trace_into(DeviceStreamlines& lines, std::span<const Point> seeds,
                        const TraceOptions& options) {
  state_->trace(lines, seeds, lower(options, state_->batches.frame()), options.direction);
}

}  // namespace clabi
