#include "trace/rounds/batch_tracer.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "support/arithmetic.hpp"
#include "trace/lattice/seed_places.hpp"
#include "trace/rounds/pinning.hpp"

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

Batch plan_batch(std::size_t seed_count, const Job& job, const UniformGridInfo& grid,
                 const Schedule& schedule) {
  std::size_t bins = 1;
  // About four seeds a bin.
  while (seed_count >= schedule.sorted_seeds && 32 * bins * bins * bins <= seed_count) bins *= 2;
  const auto per_cell = [&](std::uint32_t first, std::uint32_t last) {
    return static_cast<float>(bins) / static_cast<float>(last - first + 1);
  };
  return {.seedCount = narrow(seed_count),
          .hasForward = job.direction != Direction::backward ? 1U : 0U,
          .hasBackward = job.direction != Direction::forward ? 1U : 0U,
          .endsOnly = job.variant.ends_only ? 1U : 0U,
          .binsPerAxis = narrow(bins),
          .firstCell = {static_cast<float>(grid.extentMinX), static_cast<float>(grid.extentMinY),
                        static_cast<float>(grid.extentMinZ)},
          .binsPerCell = {per_cell(grid.extentMinX, grid.extentMaxX),
                          per_cell(grid.extentMinY, grid.extentMaxY),
                          per_cell(grid.extentMinZ, grid.extentMaxZ)}};
}

WorldInfo world_info(const LocalFrame& frame) {
  const auto row = [&](std::size_t axis) {
    const auto [x, y, z] = frame.to_world.linear[axis];
    return float4{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
                  static_cast<float>(frame.to_world.translation[axis])};
  };
  return {row(0), row(1), row(2),
          static_cast<float>(frame.vectors->unit() / frame.vectors->scale())};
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

BatchTracer::BatchTracer(const Queue& queue, LocalFrame frame, const Schedule& schedule,
                         const DeviceLimits& limits)
    : device_(queue.device()),
      queue_(queue),
      schedule_(schedule),
      limits_(limits),
      waiting_(queue, schedule_),
      store_(device_),
      survivor_count_(device_, 1) {
  set_field(std::move(frame));
}

void BatchTracer::set_field(LocalFrame frame) {
  // The device may not have room for both.
  field_ = nullptr;
  field_ = std::make_unique<DeviceField>(queue_, std::move(frame), schedule_, limits_);
}

DeviceField& BatchTracer::field() const {
  if (!field_) throw InputError("the tracer has no field, since set_field failed; call that again");
  return *field_;
}

std::size_t BatchTracer::most_point_bytes(const Job& job) const {
  // The store's spare room, the packed points and the attributes come on top.
  double parts = 3;
  for (const WantedAttribute& wanted : job.attributes)
    parts += static_cast<double>(wanted.components + 1) / 3;
  const auto bytes = static_cast<double>(field().bytes_for_lines());
  return std::min(schedule_.most_batch_bytes, static_cast<std::size_t>(bytes / parts));
}

BatchTracer::~BatchTracer() {
  // After an exception, launches may still be using host memory that goes with us.
  try {
    queue_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed queue runs nothing more
  }
}

HelperKernels& BatchTracer::helpers() {
  if (!helpers_) helpers_.emplace(device_, schedule_);
  return *helpers_;
}

const GenerateKernel& BatchTracer::generate_kernel(Variant variant) {
  variant.explains = log_.has_value();
  auto found = generate_kernels_.find(variant);
  if (found == generate_kernels_.end()) {
    found = generate_kernels_.emplace(variant, build_generate_kernel(device_, schedule_, variant))
                .first;
  }
  return found->second;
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
  place_seeds(frame(), periods, seeds, places);
  make_room(seeds_, device_, seeds.size());
  queue_.write(seeds_, places);
}

void BatchTracer::start_lines(const Variant& variant) {
  const std::size_t seeds = batch_.seedCount;
  make_room(counts_, device_, seeds);
  make_room(live_, device_, half_count(batch_));
  if (!variant.paged) make_room(survivors_, device_, half_count(batch_));
  make_room(ends_, device_, 2 * seeds);
  make_room(extras_, device_, 2 * seeds);
  if (variant.loops) make_room(gates_, device_, 2 * seeds * gates_per_half);
  if (variant.ends_only) make_room(tips_, device_, 2 * seeds * tip_floats);
  if (const std::size_t bins = batch_.binsPerAxis; bins > 1) {
    make_room(ranks_, device_, seeds);
    queue_.zero(counts_);
    helpers().bin_seeds(queue_, schedule_.helper_range(seeds), batch_, seeds_, counts_, ranks_);
    scan(bins * bins * bins, 0, bin_starts_);
  }
  helpers().start_lines(queue_, schedule_.helper_range(seeds), batch_, seeds_, bin_starts_, ranks_,
                        live_);
}

std::size_t BatchTracer::restart_blocked(const Job& job) {
  std::vector<LineEnd> ends(2 * std::size_t{batch_.seedCount});
  queue_.read(ends_, std::span(ends));
  std::vector<ParkedLine> lines;
  for (std::size_t id = 0; id < ends.size(); ++id) {
    const bool is_traced = (id % 2 == 0 ? batch_.hasForward : batch_.hasBackward) != 0;
    if (!is_traced || ends[id].reason != static_cast<std::uint32_t>(Reason::invalid_value))
      continue;
    const Place& seed = host_seeds_.span()[id / 2];
    const auto better =
        ends[id].steps == 0 ? on_valid_side(frame(), job.periods, seed) : std::nullopt;
    if (!better && !job.variant.guarded) continue;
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

void BatchTracer::launch(const Job& job, const Variant& variant,
                         const ChunkStore::StoredRound& stored, BlockCache* blocks) {
  const LocalFrame& local = frame();
  GenerationParameters parameters = job.parameters;
  parameters.terminationSpeed = static_cast<float>(job.min_speed / local.vectors->unit());
  FieldInfo info = job.info;
  info.vectorScale = local.vectors->scale();
  UniformGridInfo grid = local.grid;
  if (blocks != nullptr) {
    const auto [nx, ny, nz] = local.field.shape();
    info.lastPoint = to_int3({nx - 1, ny - 1, nz - 1});
    info.blocks = blocks->layout().for_kernels();
    const Shape& points = blocks->layout().points;
    grid.extentMaxX = grid.extentMinX + narrow(points[0] - 1);
    grid.extentMaxY = grid.extentMinY + narrow(points[1] - 1);
    grid.extentMaxZ = grid.extentMinZ + narrow(points[2] - 1);
  }
  generate_kernel(variant)(
      queue_, schedule_.trace_range(stored.round.lineCount), parameters, grid, info, stored.round,
      field_->vectors().buffer(), field_->axes(),
      blocks != nullptr ? blocks->slots() : Buffer<std::int32_t>(), waiting_.needs(), live_,
      blocks != nullptr ? waiting_.lines() : survivors_, survivor_count_, extras_, gates_,
      stored.points, stored.chunks, ends_, world_info(local), log_.value_or(Log()));
}

bool BatchTracer::run_rounds(std::size_t count, const Job& job, const Variant& variant,
                             const Between& between) {
  BlockCache* blocks =
      variant.paged ? &field_->vectors().blocks(field_->cell_runs(job.periods)) : nullptr;
  if (blocks != nullptr) waiting_.start(count, 2 * std::size_t{batch_.seedCount});
  const std::size_t most_bytes =
      batch_.seedCount == 1 ? schedule_.most_batch_bytes : most_point_bytes(job);
  const std::size_t most_steps = job.parameters.maxStepNum;
  queue_.zero(survivor_count_);
  Round round{};
  round.lineCount = narrow(count);
  round.isFirst = 1;
  round.hasBoth = job.direction == Direction::both ? 1U : 0U;
  std::uint32_t survivors_before = 0;
  Pace pace;
  if (blocks != nullptr) pace.most_capacity = Schedule::tile;
  for (; round.lineCount > 0; round.isFirst = 0) {
    const std::size_t waiting = blocks != nullptr ? waiting_.size() : 0;
    const double part = part_done(round.lineCount + waiting, count, pace.steps_tried, most_steps);
    between(part);
    round.capacity = narrow(schedule_.round_capacity(round.lineCount, pace, most_steps));
    if (spill_bytes_ > 0) {
      const std::size_t most = ChunkStore::capacity_in(most_bytes, round, variant.measured);
      round.capacity = narrow(std::min<std::size_t>(round.capacity, most));
    }
    round.survivorBase = survivors_before - narrow(waiting);
    ChunkStore::StoredRound stored{round, tips_, {}};
    if (!variant.ends_only) {
      round.measuresOffset = variant.measured ? ChunkStore::floats_for(round) : 0;
      if (!make_way_for(round, most_bytes)) return false;
      stored = store_.add(round);
    }
    launch(job, variant, stored, blocks);
    const std::uint32_t survivors = read_one(queue_, survivor_count_, 0) - survivors_before;
    survivors_before += survivors;
    if (blocks == nullptr) {
      pace.add_round(round.capacity, round.lineCount, survivors);
      round.lineCount = survivors;
      std::swap(live_, survivors_);
      continue;
    }
    const auto [live, paused] = waiting_.wake(survivors, *blocks, helpers(), live_, [&] {
      if (field_->follow_reads()) throw ScaleChanged();
      between(part);
    });
    pace.add_paged_round(round.capacity, round.lineCount, survivors - paused, waiting);
    round.lineCount = narrow(live);
  }
  return true;
}

bool BatchTracer::trace(std::span<const Point> seeds, const Job& job, std::size_t spill_bytes,
                        const std::function<void(double)>& between) {
  spill_bytes_ = spill_bytes;
  batch_ = plan_batch(seeds.size(), job, frame().grid, schedule_);
  upload_seeds(seeds, job.periods);
  while (true) {
    try {
      store_.clear();
      spilled_.clear();
      start_lines(job.variant);
      if (!run_rounds(half_count(batch_), job, job.variant, between)) return false;
      if (!job.variant.masked && !job.variant.guarded) return true;
      Variant careful = job.variant;
      careful.masked = careful.cellwise = true;
      careful.guarded = false;
      return run_rounds(restart_blocked(job), job, careful, between);
    } catch (const ScaleChanged&) {
      if (log_) log_->take(queue_);
    }
  }
}

std::size_t BatchTracer::measure(std::uint64_t first_point, Buffer<std::uint64_t>& offsets,
                                 Buffer<LineSummary>& summaries) {
  make_room(summaries, device_, batch_.seedCount);
  helpers().summarize_lines(queue_, schedule_.helper_range(batch_.seedCount), batch_, ends_,
                            summaries, counts_);
  scan(batch_.seedCount, first_point, offsets);
  return read_one(queue_, offsets, batch_.seedCount) - first_point;
}

void BatchTracer::pack(const Job& job, std::size_t count, const Buffer<std::uint64_t>& offsets,
                       const Buffer<LineSummary>& summaries, const Buffer<float>& packed,
                       std::span<const Buffer<float>> attributes) {
  if (count == 0) return;
  pack(Part::points, offsets, summaries, packed);
  if (job.variant.measured) {
    make_room(packed_measures_, device_, 3 * count);
    pack(Part::measures, offsets, summaries, packed_measures_);
  }
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    if (!sampler_) sampler_.emplace(queue_, schedule_);
    sampler_->fill(job.attributes[i], field(), job.periods, {count, packed, packed_measures_},
                   attributes[i], [&] { heed_cancel(job.is_cancelled); });
  }
}

void BatchTracer::pack_spilled(const Job& job, std::span<const std::uint64_t> offsets,
                               std::span<const LineSummary> summaries, std::span<LocalPoint> packed,
                               std::span<const std::span<float>> attributes) {
  spilled_.take(queue_, store_);
  spilled_.pack(Part::points, offsets, summaries, packed);
  if (attributes.empty()) return;
  HostArray<LocalPoint> measures(job.variant.measured ? packed.size() : 0);
  if (job.variant.measured) spilled_.pack(Part::measures, offsets, summaries, measures.span());

  // The points go back to the device for their attributes, as many at a time as it has room for.
  if (!sampler_) sampler_.emplace(queue_, schedule_);
  const std::size_t window = most_point_bytes(job) / (2 * sizeof(LocalPoint)) + 1;
  Buffer<float> points;
  Buffer<float> values;
  for (std::size_t first = 0; first < packed.size(); first += window) {
    const std::size_t count = std::min(window, packed.size() - first);
    const auto upload = [&](std::span<const LocalPoint> all, Buffer<float>& to) {
      make_room(to, device_, 3 * count);
      queue_.write(to, std::span(all[first].data(), 3 * count));
    };
    upload(packed, points);
    if (job.variant.measured) upload(measures.span(), packed_measures_);
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      const std::size_t width = job.attributes[i].components;
      make_room(values, device_, width * count);
      sampler_->fill(job.attributes[i], field(), job.periods, {count, points, packed_measures_},
                     values, [&] { heed_cancel(job.is_cancelled); });
      queue_.read(values, attributes[i].subspan(width * first, width * count));
    }
  }
}

void BatchTracer::pack(Part part, const Buffer<std::uint64_t>& offsets,
                       const Buffer<LineSummary>& summaries, const Buffer<float>& packed) {
  if (batch_.endsOnly != 0) {
    helpers().pack_tips(queue_, schedule_.helper_range(batch_.seedCount), batch_,
                        static_cast<std::uint32_t>(part), tips_, ends_, offsets, packed);
  }
  for (auto [round, points, chunks] : store_.rounds()) {
    if (part == Part::measures) round.pointBase += round.measuresOffset;
    const std::size_t tiles =
        divide_up(round.lineCount, Schedule::tile) * (round.capacity / Schedule::tile);
    const std::size_t items =
        schedule_.lanes > 1 ? round.lineCount : tiles * schedule_.helper_group;
    helpers().pack_chunks(queue_, schedule_.helper_range(items), round, points, chunks, offsets,
                          summaries, packed);
  }
}

}  // namespace clabi::detail
