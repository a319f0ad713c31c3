#include "trace/device_tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/progress.hpp"
#include "trace/rounds/pinning.hpp"
#include "trace/series/streaks.hpp"

namespace clabi::detail {
namespace {

std::size_t most_seeds(const Schedule& schedule, const Job& job) {
  return std::max<std::size_t>(
      1, schedule.steps_in_a_launch() / Schedule::tile / job.halves_per_seed());
}

std::size_t spill_bytes(const Schedule& schedule, const Job& job) {
  return job.variant.paged && !job.variant.ends_only ? schedule.spill_bytes : 0;
}

/// What a seed takes beside its points: its place, and its two halves' states and lists.
constexpr double seed_bytes = 512;

/// Guesses the bytes of a seed's points, until a batch has shown better.
double guessed_bytes_per_seed(const Job& job) {
  if (job.variant.ends_only) return 0;
  const double points = std::min(job.parameters.maxStepNum, 1024U) + 1.0 * Schedule::tile;
  return points * static_cast<double>(job.halves_per_seed() * sizeof(LocalPoint));
}

/// Empties `lines`, and readies their memory for as much again.
LineData& reuse(Streamlines& lines, const Device& device) {
  const std::size_t points = lines.points().size();
  const std::size_t count = lines.size();
  LineData& data = FieldAccess::recycle(lines);
  pin(data.points.pages(), points * sizeof(LocalPoint), device);
  pin(data.offsets.pages(), count * sizeof(std::uint64_t), device);
  pin(data.summaries.pages(), count * sizeof(LineSummary), device);
  for (AttributeData& attribute : data.attributes)
    pin(attribute.values.pages(), points * attribute.components * sizeof(float), device);
  return data;
}

void name_attributes(LineData& lines, const Job& job) {
  lines.attributes.resize(job.attributes.size());
  for (std::size_t i = 0; i < job.attributes.size(); ++i) {
    lines.attributes[i].name = job.attributes[i].name;
    lines.attributes[i].components = job.attributes[i].components;
  }
}

}  // namespace

std::size_t DeviceTracer::batch_bytes(const Job& job) const {
  const std::size_t usual = batches_.schedule().batch_bytes;
  // Each batch of pathlines reads the series anew.
  if (job.variant.unsteady) return std::max(usual, std::size_t{1} << 30U);
  if (!job.variant.paged) return usual;
  // Each batch fetches the blocks anew, so those are few and large.
  const auto [nx, ny, nz] = field().shape();
  return std::max(8 * usual, nx * ny * nz * sizeof(LocalPoint) / 4);
}

std::size_t DeviceTracer::pathline_batch_size(double bytes_per_seed, const Job& job) const {
  if (job.timetable.series->is_live()) return SIZE_MAX;
  const Schedule& schedule = batches_.schedule();
  // The device holds just one round's points.
  const std::size_t slot_bytes =
      job.variant.keeps_tips() ? 0 : Schedule::tile * sizeof(LocalPoint) * job.variant.parts();
  std::size_t lines =
      batches_.most_point_bytes(job) / (static_cast<std::size_t>(seed_bytes) + slot_bytes);
  if (std::isfinite(schedule.longest_launch)) lines = std::min(lines, most_seeds(schedule, job));
  const double in_memory = static_cast<double>(batch_bytes(job)) / std::max(bytes_per_seed, 1.0);
  const std::size_t per_seed = std::max<std::size_t>(job.timetable.streak_times.size(), 1);
  return std::max<std::size_t>(std::min(lines / per_seed, static_cast<std::size_t>(in_memory)), 1);
}

std::size_t DeviceTracer::batch_size(double bytes_per_seed, const Job& job) const {
  if (job.variant.unsteady) return pathline_batch_size(bytes_per_seed, job);
  const Schedule& schedule = batches_.schedule();
  const auto seeds_in = [](std::size_t bytes, double each) {
    return static_cast<std::size_t>(static_cast<double>(bytes) / std::max(each, 1.0));
  };
  const std::size_t room = batches_.most_point_bytes(job);
  // Where points can spill, only one round need fit.
  const std::size_t round_bytes =
      job.halves_per_seed() * Schedule::tile * sizeof(LocalPoint) * job.variant.parts();
  const std::size_t spilling = std::min(seeds_in(spill_bytes(schedule, job), bytes_per_seed),
                                        room / round_bytes / Schedule::tile * Schedule::tile);
  const std::size_t most = std::min({std::max(seeds_in(room / 4 * 3, bytes_per_seed), spilling),
                                     seeds_in(room, seed_bytes), most_seeds(schedule, job)});
  const std::size_t wanted =
      std::max(seeds_in(batch_bytes(job), bytes_per_seed), schedule.busy_lines);
  return std::max<std::size_t>(std::min(wanted, most), 1);
}

std::size_t DeviceTracer::trace_batch(const SeedSpan& seeds, std::size_t wanted, const Job& job,
                                      Progress& progress) {
  std::size_t count = std::min(wanted, seeds.size());
  const std::size_t most_spilled = 2 * spill_bytes(batches_.schedule(), job);
  const std::vector<double>& releases = job.timetable.streak_times;
  std::vector<Point> particles;
  std::vector<double> times;
  for (std::size_t i = 0; i < count && !releases.empty(); ++i) {
    particles.insert(particles.end(), releases.size(), seeds.points[i]);
    times.insert(times.end(), releases.begin(), releases.end());
  }
  while (!batches_.trace(releases.empty() ? seeds.subspan(0, count) : SeedSpan(particles, times),
                         job, most_spilled, progress.within_batch(count))) {
    if (count == 1) {
      throw DeviceError(failure(
          "line_too_long",
          "a single line outgrows the {} MB that {} has for points; lower the step or length limit",
          batches_.schedule().most_batch_bytes >> 20U, device().description()));
    }
    count = std::max<std::size_t>(1, count / 4);
  }
  progress.end_batch(count);
  return count;
}

void DeviceTracer::append_batch(LineData& lines, std::span<const Point> seeds,
                                std::size_t all_seeds, const Job& job) {
  if (const std::size_t per_seed = job.timetable.streak_times.size(); per_seed > 0) {
    LineData particles;
    name_attributes(particles, job);
    append_lines(particles, per_seed * seeds.size(), 0, job);
    append_streaks(particles, per_seed, lines);
  } else {
    append_lines(lines, seeds.size(), all_seeds, job);
  }
  batches_.geometry().to_chart({lines, seeds});
}

void DeviceTracer::refuse_if_embedded(std::string_view what) const {
  if (!batches_.geometry().facts().is_embedded) return;
  throw InputError(failure("invalid_option",
                           "a mesh in longitude and latitude gets its degrees on the host, so its "
                           "lines cannot {}; trace them into host memory",
                           what));
}

void DeviceTracer::append_lines(LineData& lines, std::size_t seed_count, std::size_t all_seeds,
                                const Job& job) {
  const Queue& queue = batches_.queue();
  const std::size_t count =
      batches_.measure(lines.points.size(), passing_.offsets, passing_.summaries);
  queue.read(passing_.offsets, lines.offsets.extend(seed_count), 1);
  queue.read(passing_.summaries, lines.summaries.extend(seed_count));
  if (count == 0) return;

  if (lines.points.pages().size() == 0 && seed_count < all_seeds) {
    lines.points.expect((count / seed_count + 1) * (all_seeds + all_seeds / 4));
  }
  const std::span<LocalPoint> points = lines.points.extend(count);
  std::vector<std::span<float>> homes;
  for (AttributeData& attribute : lines.attributes)
    homes.push_back(attribute.values.extend(count * attribute.components));
  if (!batches_.has_points_on_host()) return fetch_packed(job, points, homes);
  batches_.pack_on_host(job, lines.offsets.span().last(seed_count + 1),
                        lines.summaries.span().last(seed_count), points, homes);
}

void DeviceTracer::fetch_packed(const Job& job, std::span<LocalPoint> points,
                                std::span<const std::span<float>> homes) {
  const Queue& queue = batches_.queue();
  const std::size_t count = points.size();
  const auto on_the_way_to = [&](std::span<float> home, Buffer<float>& kept) {
    if (queue.device().info().type == DeviceType::cpu)
      return Buffer<float>::over(queue.device(), home);
    make_room(kept, queue.device(), home.size());
    return kept;
  };
  const std::span<float> home(points.data()->data(), 3 * count);
  const Buffer<float> packed = on_the_way_to(home, passing_.points);
  std::vector<Buffer<float>> values;
  passing_.attributes.resize(homes.size());
  for (std::size_t i = 0; i < homes.size(); ++i)
    values.push_back(on_the_way_to(homes[i], passing_.attributes[i]));
  try {
    batches_.pack(job, count, passing_.offsets, passing_.summaries, packed, values);
  } catch (...) {
    // What is queued already writes to the lines' memory, which is about to go.
    queue.finish();
    throw;
  }
  queue.read(packed, home);
  for (std::size_t i = 0; i < values.size(); ++i) queue.read(values[i], homes[i]);
}

void DeviceTracer::for_each_batch(const SeedSpan& seeds, const Job& job,
                                  const std::function<void(std::span<const Point>)>& take) {
  Progress progress(job, seeds.size());
  double bytes_per_seed = guessed_bytes_per_seed(job);
  for (std::size_t done = 0; done < seeds.size();) {
    const std::size_t count = trace_batch(seeds.subspan(done, seeds.size() - done),
                                          batch_size(bytes_per_seed, job), job, progress);
    take(seeds.points.subspan(done, count));
    const std::size_t bytes = batches_.store().bytes_used() + batches_.spilled_bytes();
    bytes_per_seed = static_cast<double>(bytes) / static_cast<double>(count);
    done += count;
  }
  progress.end();
}

LineData& DeviceTracer::ready(Streamlines& lines, const Job& job) const {
  LineData& data = reuse(lines, device());
  data.to_world = batches_.geometry().to_world();
  name_attributes(data, job);
  return data;
}

void DeviceTracer::trace(Streamlines& lines, const SeedSpan& seeds, const Job& job) {
  // A failure leaves `lines` empty, not half filled.
  Streamlines filling = std::exchange(lines, {});
  LineData& data = ready(filling, job);
  for_each_batch(seeds, job,
                 [&](std::span<const Point> own) { append_batch(data, own, seeds.size(), job); });
  lines = std::move(filling);
}

void DeviceTracer::warm_up(Job job) {
  job.on_progress = nullptr;
  job.is_cancelled = nullptr;
  job.parameters.maxStepNum = 0;
  job.parameters.minX = job.parameters.minY = job.parameters.minZ = -INFINITY;
  job.parameters.maxX = job.parameters.maxY = job.parameters.maxZ = INFINITY;
  // The kernels of the first leg are built, and no snapshot after it is read.
  job.timetable.streak_times.clear();
  if (job.variant.unsteady) job.timetable.earliest = job.timetable.latest = job.timetable.start;
  const Point inside = batches_.geometry().facts().inner_point;
  Streamlines lines;
  trace(lines, SeedSpan({&inside, 1}), job);
  if (!job.starts_with_spans) return;
  job.starts_with_spans = false;
  trace(lines, SeedSpan({&inside, 1}), job);
}

void DeviceTracer::trace(LineSink& sink, const SeedSpan& seeds, const Job& job) {
  // Its memory serves the next batch too, unless the sink keeps a copy.
  Streamlines batch;
  if (seeds.size() == 0) {
    ready(batch, job);
    sink.write(batch);
  }
  for_each_batch(seeds, job, [&](std::span<const Point> own) {
    append_batch(ready(batch, job), own, own.size(), job);
    sink.write(batch);
  });
}

void DeviceTracer::trace(const SeedSpan& seeds, const Job& job,
                         const std::function<Streamlines()>& spare,
                         const std::function<void(Streamlines)>& deliver) {
  for_each_batch(seeds, job, [&](std::span<const Point> own) {
    Streamlines batch = spare();
    append_batch(ready(batch, job), own, own.size(), job);
    deliver(std::move(batch));
  });
}

std::vector<std::string> DeviceTracer::explain(const Point& seed, const TraceOptions& options) {
  refuse_if_embedded("be explained");
  constexpr std::size_t log_bytes = std::size_t{32} << 20U;
  const Log log(device(), log_bytes);
  const auto stop = [](BatchTracer* explaining) { explaining->explain_to(std::nullopt); };
  const std::unique_ptr<BatchTracer, decltype(stop)> stopper(&batches_, stop);
  batches_.explain_to(log);
  Job job = job_for(without_hooks(options));
  job.is_cancelled = options.is_cancelled;
  job.attributes.clear();
  job.variant.measured = job.variant.timed;
  job.variant.marked = job.variant.ends_only = false;
  job.timetable.streak_times.clear();
  const Direction wanted = job.direction;
  std::vector<std::string> story;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    if (wanted != direction && wanted != Direction::both) continue;
    Streamlines lines;
    job.direction = direction;
    trace(lines, with_release_times({&seed, 1}, options), job);
    LogContents contents = log.take(batches_.queue());
    for (LogRecord& record : contents.records) story.push_back(std::move(record.text));
    if (contents.dropped == 0) continue;
    const LineSummary& end = lines.summaries()[0];
    story.push_back(
        fmt::format("{} more records did not fit the log; the line ends: {}", contents.dropped,
                    to_string(direction == Direction::forward ? end.forward : end.backward)));
  }
  return story;
}

}  // namespace clabi::detail
