#include "trace/rounds/batch_tracer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "clabi/error.hpp"
#include "field/planes.hpp"
#include "support/arithmetic.hpp"
#include "trace/rounds/pinning.hpp"
#include "trace/series/pathline_rounds.hpp"

namespace clabi::detail {
namespace {

std::uint32_t narrow(std::size_t count) { return static_cast<std::uint32_t>(count); }

template <class T>
T read_one(const Queue& queue, const Buffer<T>& buffer, std::size_t index) {
  T value{};
  queue.read(buffer, std::span(&value, 1), index);
  return value;
}

/// Blocks were read whose vectors do not suit the scale that the batch began with.
struct ScaleChanged {};

Batch plan_batch(std::size_t seed_count, const Job& job, const Geometry& geometry,
                 const Schedule& schedule) {
  std::size_t bins = 1;
  // A bin gets about four seeds.
  while (seed_count >= schedule.sorted_seeds && 32 * bins * bins * bins <= seed_count) bins *= 2;
  return {.seedCount = narrow(seed_count),
          .hasForward = job.direction != Direction::backward ? 1U : 0U,
          .hasBackward = job.direction != Direction::forward ? 1U : 0U,
          .endsOnly = job.variant.ends_only ? 1U : 0U,
          .hasSeeds = job.variant.section ? 0U : 1U,
          .parts = job.variant.parts(),
          .bins = geometry.seed_bins(narrow(bins))};
}

WorldInfo world_info(const Transform& to_world, double speed_unit) {
  const auto row = [&](std::size_t axis) {
    const auto [x, y, z] = to_world.linear[axis];
    return float4{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
                  static_cast<float>(to_world.translation[axis])};
  };
  return {row(0), row(1), row(2), static_cast<float>(speed_unit)};
}

std::size_t half_count(const Batch& batch) {
  return std::size_t{batch.seedCount} * (batch.hasForward + batch.hasBackward);
}

/// A live line counts by the steps that it has used up.
double part_done(std::size_t live, std::size_t all, std::size_t tried, std::size_t most_steps) {
  const double used =
      std::min(1.0, static_cast<double>(tried) / static_cast<double>(most_steps + 1));
  return 1 - (1 - used) * static_cast<double>(live) / static_cast<double>(all);
}

}  // namespace

BatchTracer::BatchTracer(const Queue& queue, const GeometryMaker& make, const Schedule& schedule,
                         const DeviceLimits& limits)
    : device_(queue.device()),
      queue_(queue),
      schedule_(schedule),
      limits_(limits),
      waiting_(queue, schedule_),
      programs_(queue, schedule),
      store_(device_),
      listed_(device_, 2),
      not_followed_(device_, 1) {
  queue_.zero(not_followed_);
  set_field(make);
}

void BatchTracer::set_field(const GeometryMaker& make) {
  // The device may not have room for both fields.
  geometry_ = nullptr;
  geometry_ = make(queue_, schedule_, limits_);
}

Geometry& BatchTracer::geometry() const {
  if (!geometry_)
    throw InputError("the tracer has no field, since set_field failed; call that again");
  return *geometry_;
}

std::size_t BatchTracer::most_point_bytes(const Job& job) const {
  // The store's spare room, the packed points and the attributes come on top.
  double parts = 3;
  std::size_t widest = 3;
  for (const WantedAttribute& wanted : job.attributes) {
    parts += static_cast<double>(wanted.components + 1) / 3;
    widest = std::max(widest, wanted.components);
  }
  const auto bytes = static_cast<double>(geometry().facts().bytes_for_lines);
  // Each attribute of a batch is one allocation.
  return std::min({schedule_.most_batch_bytes, static_cast<std::size_t>(bytes / parts),
                   device_.info().max_allocation / widest * 3});
}

BatchTracer::~BatchTracer() {
  // After an exception, launches may still be using host memory that goes with us.
  try {
    queue_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed queue runs nothing more
  }
}

void BatchTracer::scan(std::size_t size, std::uint64_t base, Buffer<std::uint64_t>& starts) {
  // Each run adds up the runs before it, which costs less than a step of its own run.
  const auto run_length = static_cast<std::size_t>(std::sqrt(static_cast<double>(size)) / 4 + 1);
  const std::size_t runs = divide_up(size, run_length);
  make_room(run_sums_, device_, runs);
  make_room(starts, device_, size + 1);
  helpers().sum_runs(queue_, schedule_.helper_range(runs), narrow(size), narrow(run_length),
                     counts_, run_sums_);
  helpers().scan_runs(queue_, schedule_.helper_range(runs), narrow(size), narrow(run_length), base,
                      counts_, run_sums_, starts);
}

void BatchTracer::upload_seeds(std::span<const Point> seeds, const Periods& periods) {
  const std::size_t reused = std::min(host_seeds_.size(), seeds.size());
  host_seeds_.resize(seeds.size());
  pin(host_seeds_.pages(), reused * sizeof(Place), device_);
  const std::span<Place> places = host_seeds_.span();
  std::vector<Point> on_slice;
  if (const Plane* plane = geometry_->field().plane()) {
    for (const Point& seed : seeds) on_slice.push_back(onto_plane(*plane, seed));
    seeds = on_slice;
  }
  geometry_->place_seeds(periods, seeds, places);
  make_room(seeds_, device_, seeds.size());
  queue_.write(seeds_, places);
}

void BatchTracer::make_room_for_lines(const Variant& variant) {
  const std::size_t seeds = batch_.seedCount;
  make_room(counts_, device_, seeds);
  make_room(live_, device_, half_count(batch_));
  if (!variant.paged) make_room(survivors_, device_, half_count(batch_));
  if (variant.unsteady) make_room(arrivals_, device_, half_count(batch_));
  make_room(ends_, device_, 2 * seeds);
  make_room(extras_, device_, 2 * seeds);
  if (variant.loops) make_room(gates_, device_, 2 * seeds * gates_per_half);
  if (variant.keeps_tips()) make_room(tips_, device_, 2 * seeds * 3 * batch_.parts);
}

void BatchTracer::start_lines(const Batch& batch) {
  const std::size_t seeds = batch.seedCount;
  if (const std::size_t bins = batch.bins.perAxis; bins > 1) {
    make_room(ranks_, device_, seeds);
    queue_.zero(counts_);
    helpers().bin_seeds(queue_, schedule_.helper_range(seeds), batch, seeds_, counts_, ranks_);
    scan(bins * bins * bins, 0, bin_starts_);
  }
  helpers().start_lines(queue_, schedule_.helper_range(seeds), batch, seeds_, bin_starts_, ranks_,
                        live_);
}

std::size_t BatchTracer::restart_doubtful(const Job& job) {
  std::vector<LineEnd> ends(2 * std::size_t{batch_.seedCount});
  queue_.read(ends_, std::span(ends));
  std::vector<ParkedLine> lines;
  for (std::size_t id = 0; id < ends.size(); ++id) {
    const bool is_traced = (id % 2 == 0 ? batch_.hasForward : batch_.hasBackward) != 0;
    if (!is_traced) continue;
    const bool is_blocked = ends[id].reason == static_cast<std::uint32_t>(Reason::invalid_value);
    const bool may_be_stiff = ends[id].reason == static_cast<std::uint32_t>(Reason::stagnant) &&
                              job.variant.stepping == Stepping::adaptive && !job.variant.cellwise;
    const Place& seed = host_seeds_.span()[id / 2];
    const auto better = is_blocked && ends[id].steps == 0
                            ? geometry_->on_valid_side(job.periods, seed)
                            : std::nullopt;
    if (!better && !(is_blocked && job.variant.guarded) && !may_be_stiff) continue;
    lines.push_back({better.value_or(seed), 0, 0, 0, 0, narrow(id)});
    ends[id] = {};
  }
  if (lines.empty()) return 0;
  queue_.write(live_, lines);
  queue_.write(ends_, ends);
  for (const auto& [round, points, chunks] : store_.rounds())
    helpers().drop_chunks(queue_, schedule_.helper_range(round.lineCount), round, ends_, chunks);
  spilled_.drop_unended(ends);
  if (log_) log_->take(queue_);
  return lines.size();
}

bool BatchTracer::make_way_for(const Round& round, std::size_t most_bytes) {
  const std::size_t bytes = ChunkStore::bytes_for(round);
  if (store_.bytes_used() + bytes <= most_bytes) return true;
  if (bytes > most_bytes || spilled_.bytes() >= spill_bytes_) return false;
  spilled_.take(queue_, store_);
  return true;
}

Round BatchTracer::first_round(std::size_t count, const Job& job) const {
  Round round{};
  round.lineCount = narrow(count);
  round.parts = batch_.parts;
  round.isFirst = 1;
  round.hasBoth = job.direction == Direction::both ? 1U : 0U;
  return round;
}

RoundLaunch BatchTracer::round_launch(const Job& job, Variant variant,
                                      const ChunkStore::StoredRound& stored, double speed_unit,
                                      float vector_scale) {
  GenerationParameters parameters = job.parameters;
  parameters.terminationSpeed = static_cast<float>(job.min_speed / speed_unit);
  variant.explains = log_.has_value();
  Round round = stored.round;
  round.bundles = narrow(schedule_.bundles_for(round.lineCount));
  return {.variant = variant,
          .parameters = parameters,
          .units = {vector_scale, geometry_->facts().cell_width, job.least_substep},
          .timing = {},
          .stops = job.stops,
          .round = round,
          .needs = waiting_.needs(),
          .live = live_,
          .survivors = variant.paged ? waiting_.lines() : survivors_,
          .arrivals = arrivals_,
          .counts = listed_,
          .extras = extras_,
          .gates = gates_,
          .points = stored.points,
          .chunks = stored.chunks,
          .ends = ends_,
          .world = world_info(geometry_->to_world(), speed_unit / vector_scale),
          .log = log_.value_or(Log()),
          .thresholds = job.thresholds};
}

void BatchTracer::launch(const Job& job, const Variant& variant,
                         const ChunkStore::StoredRound& stored) {
  const GeometryFacts facts = geometry_->facts();
  RoundLaunch round = round_launch(job, variant, stored, facts.speed_unit, facts.vector_scale);
  round.timing.maxTime = static_cast<float>(job.max_time / world_unit_of(Quantity::time, facts));
  geometry_->launch(programs_, job.periods, round);
}

std::array<std::uint32_t, 2> BatchTracer::await_round(const Round& round) {
  const auto launched = std::chrono::steady_clock::now();
  std::array<std::uint32_t, 2> counts{};
  queue_.read(listed_, std::span<std::uint32_t>(counts));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - launched;
  schedule_.add_launch(std::size_t{round.lineCount} * round.capacity, took.count());
  return counts;
}

std::optional<std::size_t> BatchTracer::run_rounds(const Round& first, const Job& job,
                                                   const Variant& variant, const Between& between) {
  const std::size_t count = first.lineCount;
  BlockCache* blocks = geometry_->blocks(job.periods);
  if (blocks != nullptr) waiting_.start(count, 2 * std::size_t{batch_.seedCount});
  const std::size_t most_bytes =
      batch_.seedCount == 1 ? schedule_.most_batch_bytes : most_point_bytes(job);
  const std::size_t most_steps = job.parameters.maxStepNum;
  queue_.zero(listed_);
  Round round = first;
  std::uint32_t survivors_before = 0;
  std::size_t arrivals = 0;
  Pace pace;
  if (blocks != nullptr) pace.most_capacity = Schedule::tile;
  for (; round.lineCount > 0; round.isFirst = 0) {
    const std::size_t waiting = blocks != nullptr ? waiting_.size() : 0;
    const double part = part_done(round.lineCount + waiting, count, pace.steps_tried, most_steps);
    between(part);
    round.capacity = narrow(schedule_.round_capacity(round.lineCount, pace, most_steps));
    if (spill_bytes_ > 0) {
      const std::size_t most = ChunkStore::capacity_in(most_bytes, round);
      round.capacity = narrow(std::min<std::size_t>(round.capacity, most));
    }
    round.survivorBase = survivors_before - narrow(waiting);
    ChunkStore::StoredRound stored{round, tips_, {}};
    if (!variant.ends_only) {
      if (!make_way_for(round, most_bytes)) return std::nullopt;
      stored = store_.add(round);
    }
    launch(job, variant, stored);
    const std::array<std::uint32_t, 2> listed = await_round(round);
    const std::uint32_t survivors = listed[0] - survivors_before;
    arrivals = listed[1];
    survivors_before += survivors;
    if (blocks == nullptr) {
      pace.add_round(round.capacity, round.lineCount, survivors);
      round.lineCount = survivors;
      std::swap(live_, survivors_);
      continue;
    }
    const auto [live, paused] = waiting_.wake(survivors, *blocks, helpers(), live_, [&] {
      if (geometry_->follow_reads()) throw ScaleChanged();
      between(part);
    });
    pace.add_paged_round(round.capacity, round.lineCount, survivors - paused, waiting);
    round.lineCount = narrow(live);
  }
  return arrivals;
}

bool BatchTracer::trace_streamlines(const Job& job, const Between& between) {
  start_lines(batch_);
  Round round = first_round(half_count(batch_), job);
  round.defersSearch = schedule_.lanes == 1 && geometry_->facts().seldom_searches ? 1 : 0;
  if (job.starts_with_spans || round.defersSearch != 0) {
    make_room(arrivals_, device_, round.lineCount);
    const std::optional<std::size_t> handed_over =
        run_rounds(round, job, job.first_variant(), between);
    if (!handed_over) return false;
    std::swap(live_, arrivals_);
    round.lineCount = narrow(*handed_over);
    round.isFirst = round.defersSearch = 0;
  }
  if (!run_rounds(round, job, job.variant, between)) return false;
  if (!job.variant.retraces()) return true;
  Variant careful = job.variant;
  careful.cellwise = true;
  careful.masked = careful.masked || std::exchange(careful.guarded, false);
  return run_rounds(first_round(restart_doubtful(job), job), job, careful, between).has_value();
}

std::span<const Queue> BatchTracer::upload_queues() {
  while (upload_queues_.size() + 1 < resident_snapshots) upload_queues_.emplace_back(device_);
  return upload_queues_;
}

void BatchTracer::trace_pathlines(const SeedSpan& seeds, const Job& job, const Between& between) {
  const auto ways = static_cast<double>(job.halves_per_seed());
  double done = 0;
  for (const Direction way : {Direction::forward, Direction::backward}) {
    if (job.direction != way && job.direction != Direction::both) continue;
    PathlineRounds(*this, seeds, job, way == Direction::backward).run([&](double part) {
      between((done + part) / ways);
    });
    ++done;
  }
}

bool BatchTracer::trace(const SeedSpan& seeds, const Job& job, std::size_t spill_bytes,
                        const std::function<void(double)>& between) {
  spill_bytes_ = spill_bytes;
  batch_ = plan_batch(seeds.size(), job, geometry(), schedule_);
  upload_seeds(seeds.points, job.periods);
  make_room_for_lines(job.variant);
  logged_.clear(job.attributes);
  if (job.variant.unsteady) {
    spilled_.clear();
    trace_pathlines(seeds, job, between);
    return true;
  }
  while (true) {
    try {
      store_.clear();
      spilled_.clear();
      return trace_streamlines(job, between);
    } catch (const ScaleChanged&) {
      if (log_) log_->take(queue_);
    }
  }
}

std::size_t BatchTracer::take_not_followed() {
  const std::size_t count = read_one(queue_, not_followed_, 0);
  if (count > 0) queue_.zero(not_followed_);
  return count;
}

std::size_t BatchTracer::measure(std::uint64_t first_point, Buffer<std::uint64_t>& offsets,
                                 Buffer<LineSummary>& summaries) {
  make_room(summaries, device_, batch_.seedCount);
  helpers().summarize_lines(queue_, schedule_.helper_range(batch_.seedCount), batch_, ends_,
                            summaries, counts_, not_followed_);
  scan(batch_.seedCount, first_point, offsets);
  return read_one(queue_, offsets, batch_.seedCount) - first_point;
}

}  // namespace clabi::detail
