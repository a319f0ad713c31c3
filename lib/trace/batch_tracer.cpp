#include "trace/batch_tracer.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/arithmetic.hpp"
#include "support/parallel.hpp"
#include "trace/pinning.hpp"
#include "trace/seed_places.hpp"

namespace clabi::detail {
namespace {

std::uint32_t narrow(std::size_t count) { return static_cast<std::uint32_t>(count); }

template <class T>
T read_one(const Queue& queue, const Buffer<T>& buffer, std::size_t index) {
  T value{};
  queue.read(buffer, std::span(&value, 1), index);
  return value;
}

/// Stores the vectors as the schedule's sampler reads them.
Buffer<const float> upload(const Queue& queue, const LocalFrame& frame, const Schedule& schedule) {
  const VectorField& field = frame.field;
  const Device& device = queue.device();
  const std::span<const float> xyz = FieldAccess::data(field).components.values.span();
  if (!schedule.copies_field()) return Buffer<const float>::over(device, xyz);

  const std::size_t count = sample_count(field.grid(), field.centering());
  const Buffer<float> padded(device, 4 * count);
  constexpr std::size_t slice_size = std::size_t{1} << 20U;
  HostArray<float> slice;
  for (std::size_t first = 0; first < count; first += slice_size) {
    slice.resize(4 * std::min(slice_size, count - first));
    parallel_for(slice.size() / 4, slice_size / 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t c = 0; c < 4; ++c)
          slice.span()[4 * i + c] = xyz[3 * (first + i) + c] * frame.vector_scale;
      }
    });
    queue.write(padded, slice.span(), 4 * first);
  }
  return padded;
}

Buffer<const float2> upload_axes(const Device& device, const LocalFrame& frame) {
  if (!frame.is_rectilinear) return {};
  std::vector<float2> table;
  for (const Axis& axis : frame.axes) axis.tabulate(0, table);
  return {device, table};
}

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
  return {row(0), row(1), row(2), static_cast<float>(frame.speed_unit / frame.vector_scale)};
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

BatchTracer::BatchTracer(const Device& device, LocalFrame frame, const Schedule& schedule)
    : device_(device),
      queue_(device),
      frame_(std::move(frame)),
      schedule_(schedule),
      vectors_(upload(queue_, frame_, schedule)),
      axes_(upload_axes(device, frame_)),
      store_(device),
      survivor_count_(device, 1) {}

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
  place_seeds(frame_, periods, seeds, places);
  make_room(seeds_, device_, seeds.size());
  queue_.write(seeds_, places);
}

void BatchTracer::start_lines(const Variant& variant) {
  constexpr std::size_t gates_per_half = 2;
  constexpr std::size_t tip_floats = 6;
  const std::size_t seeds = batch_.seedCount;
  make_room(counts_, device_, seeds);
  make_room(live_, device_, half_count(batch_));
  make_room(survivors_, device_, half_count(batch_));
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
  queue_.zero(survivor_count_);
}

bool BatchTracer::trace(std::span<const Point> seeds, const Job& job,
                        const std::function<void(double)>& between) {
  const GenerationParameters& parameters = job.parameters;
  const GenerateKernel& generate = generate_kernel(job.variant);
  batch_ = plan_batch(seeds.size(), job, frame_.grid, schedule_);
  upload_seeds(seeds, job.periods);
  store_.clear();
  start_lines(job.variant);

  Round round{};
  round.lineCount = narrow(half_count(batch_));
  round.isFirst = 1;
  round.hasBoth = job.direction == Direction::both ? 1U : 0U;
  for (Pace pace; round.lineCount > 0;) {
    between(
        part_done(round.lineCount, half_count(batch_), pace.steps_tried, parameters.maxStepNum));
    round.capacity = narrow(schedule_.round_capacity(round.lineCount, pace, parameters.maxStepNum));

    ChunkStore::StoredRound stored{round, tips_, {}};
    if (!job.variant.ends_only) {
      round.measuresOffset = job.variant.measured ? ChunkStore::floats_for(round) : 0;
      if (store_.bytes_used() + ChunkStore::bytes_for(round) > schedule_.most_batch_bytes)
        return false;
      stored = store_.add(round);
    }
    generate(queue_, schedule_.trace_range(round.lineCount), parameters, frame_.grid, job.info,
             stored.round, vectors_, axes_, live_, survivors_, survivor_count_, extras_, gates_,
             stored.points, stored.chunks, ends_, world_info(frame_), log_.value_or(Log()));
    const std::uint32_t survivors = read_one(queue_, survivor_count_, 0) - round.survivorBase;
    pace.add_round(round.capacity, round.lineCount, survivors);
    round.lineCount = survivors;
    round.survivorBase += round.lineCount;
    round.isFirst = 0;
    std::swap(live_, survivors_);
  }
  return true;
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
    if (!sampler_) sampler_.emplace(queue_, frame_, schedule_, vectors_);
    sampler_->fill(job.attributes[i], job.periods, {count, packed, packed_measures_},
                   attributes[i]);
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
