#include "trace/series/pathline_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// No step needs to be longer than this many of the kernel's units of time.
constexpr double ample_time = 0x1p40;

}  // namespace

double time_unit_of(const Timetable& table) {
  double span = leg_of(table, false, 0).span;
  if (table.series->is_steady() && !std::isfinite(span)) span = leg_of(table, true, 0).span;
  return span > 0 ? std::ldexp(1.0, std::ilogb(span)) : 1;
}

PathlineRounds::PathlineRounds(BatchTracer& batch, const SeedSpan& seeds, const Job& job,
                               bool is_backward)
    : batch_(batch),
      seeds_(seeds),
      job_(job),
      is_backward_(is_backward),
      time_unit_(time_unit_of(job.timetable)),
      speed_unit_(batch.geometry().facts().cell_width * batch.geometry().facts().length_unit /
                  (time_unit_ * batch.geometry().facts().pace)),
      snapshots_(batch.geometry(), job, batch.upload_queues()),
      order_(seeds.times.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](std::uint32_t seed) {
    return is_backward ? -seeds.times[seed] : seeds.times[seed];
  });
}

PathlineRounds::~PathlineRounds() {
  // After an exception, a launch may still be reading snapshots that go with us.
  try {
    batch_.queue_.finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a failed queue runs nothing more
  }
}

double PathlineRounds::release_time(std::size_t seed) const {
  return seeds_.times.empty() ? job_.timetable.start : seeds_.times[seed];
}

float PathlineRounds::factor_of(const Geometry& snapshot, std::size_t index) const {
  const GeometryFacts facts = snapshot.facts();
  if (facts.largest_component == 0) return 1;
  const double cells = facts.largest_component * facts.speed_unit / speed_unit_;
  if (cells > 1e9) {
    throw InputError(failure(
        "flow_too_fast",
        "in {} the flow reaches {:g}, and would cross {:.2g} cells before the next snapshot; "
        "check that times, positions and vectors have units that agree, and give any {}",
        job_.timetable.series->name_of(index), facts.largest_component * facts.speed_unit, cells,
        Option{"fill_value"}));
  }
  const double stored_scale = batch_.schedule_.copies_field() ? facts.vector_scale : 1;
  return static_cast<float>(facts.speed_unit / stored_scale / speed_unit_);
}

PathlineRounds::Stage PathlineRounds::enter(const Leg& leg) {
  const auto [from, to] = snapshots_.enter(leg);
  const Timetable& table = job_.timetable;
  const auto in_kernel = [&](double duration) { return static_cast<float>(duration / time_unit_); };
  const double tick = table.record_every > 0 ? table.record_every : table.time_step;
  if (tick > 0 && leg.end > 1e9 * std::min(tick, table.time_step > 0 ? table.time_step : tick)) {
    throw InputError(failure("invalid_option",
                             "the snapshots are {:g} apart, which is over 1e9 times {}; raise that",
                             leg.span, Option{table.time_step > 0 ? "time_step" : "record_every"}));
  }
  const Variant variant = variant_between(job_, from, to);
  return {
      from,
      to,
      variant,
      {.maxTime = in_kernel(table.own_duration),
       .longestStep = variant.spans ? job_.longest_step : std::min(job_.longest_step, 1.0F),
       .longestTime = in_kernel(table.time_step > 0 ? table.time_step : ample_time * time_unit_),
       .tick = in_kernel(tick),
       .legStart = 0,
       .legEnd = in_kernel(leg.end),
       .perSpan = leg.span > 0 ? static_cast<float>(time_unit_ / leg.span) : 0,
       .isLastLeg = leg.is_last ? 1U : 0U,
       .factors = {factor_of(from, leg.from), factor_of(to, leg.to)}}};
}

void PathlineRounds::release(std::size_t count, const Leg& leg, Stage& stage) {
  const auto clock_of = [&](std::size_t seed) {
    return static_cast<float>(std::min(leg.clock_at(release_time(seed)), leg.end) / time_unit_);
  };
  if (order_.empty() && !stage.variant.masked) {
    Batch one_way = batch_.batch_;
    (is_backward_ ? one_way.hasForward : one_way.hasBackward) = 0;
    batch_.start_lines(one_way);
    stage.timing.legStart = clock_of(0);
  } else {
    std::vector<ParkedLine> lines(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t seed = order_.empty() ? i : order_[released_ + i];
      Place place = batch_.host_seeds_.span()[seed];
      if (stage.variant.masked)
        place = stage.from.on_valid_side(job_.periods, place).value_or(place);
      const auto id = static_cast<std::uint32_t>(2 * seed + (is_backward_ ? 1 : 0));
      lines[i] = {place, clock_of(seed), 0, 0, 0, id};
    }
    batch_.queue_.write(batch_.live_, lines);
  }
  released_ += count;
}

void PathlineRounds::run(const std::function<void(double)>& between) {
  const auto next_release = [&](std::size_t on) {
    return release_time(order_.empty() ? 0 : order_[released_ + on]);
  };
  const Timetable& table = job_.timetable;
  const std::vector<double>& times = table.series->axis().times;
  const double first = next_release(0);
  const double last =
      std::clamp(is_backward_ ? table.earliest : table.latest, times.front(), times.back());
  std::size_t live = 0;
  for (std::size_t number = 0; live > 0 || released_ < seeds_.size(); ++number) {
    const Leg leg = leg_of(table, is_backward_, number);
    const std::size_t waiting = seeds_.size() - released_;
    std::size_t due = order_.empty() && leg.reaches(first) ? waiting : 0;
    while (!order_.empty() && due < waiting && leg.reaches(next_release(due))) ++due;
    if (live + due == 0) continue;

    const double part = last != first ? (leg.from_time - first) / (last - first) : 0;
    const auto report = [&] { between(std::clamp(part, 0.0, 1.0)); };
    report();
    Stage stage = enter(leg);
    batch_.queue_.zero(batch_.listed_);
    counts_ = {};
    run_rounds(live, false, stage, report);
    if (due > 0) release(due, leg, stage);
    run_rounds(due, true, stage, report);
    live = counts_[1];
    std::swap(batch_.live_, batch_.arrivals_);
  }
}

void PathlineRounds::run_rounds(std::size_t count, bool is_first, const Stage& stage,
                                const std::function<void()>& between) {
  Round round = batch_.first_round(count, job_);
  round.isFirst = is_first ? 1 : 0;
  for (Pace pace; round.lineCount > 0; round.isFirst = 0) {
    between();
    round.capacity = static_cast<std::uint32_t>(
        std::min(batch_.schedule_.round_capacity(round.lineCount, pace, SIZE_MAX / 2),
                 ChunkStore::capacity_in(batch_.most_point_bytes(job_), round)));
    round.survivorBase = counts_[0];
    batch_.store_.clear();
    const bool is_logged = !stage.variant.keeps_tips();
    const ChunkStore::StoredRound stored =
        is_logged ? batch_.store_.add(round) : ChunkStore::StoredRound{round, batch_.tips_, {}};
    RoundLaunch launch = batch_.round_launch(job_, stage.variant, stored, speed_unit_, 1);
    launch.timing = stage.timing;
    launch.next = &stage.to;
    stage.from.launch(batch_.programs_, job_.periods, launch);
    counts_ = batch_.await_round(round);
    if (is_logged) log_round(stored, stage);
    pace.add_round(round.capacity, round.lineCount, counts_[0] - round.survivorBase);
    round.lineCount = counts_[0] - round.survivorBase;
    std::swap(batch_.live_, batch_.survivors_);
  }
  batch_.store_.clear();
}

void PathlineRounds::log_round(const ChunkStore::StoredRound& stored, const Stage& stage) {
  const Queue& queue = batch_.queue_;
  Round round = stored.round;
  chunks_.resize(round.lineCount);
  queue.read(stored.chunks, std::span(chunks_), round.chunkBase);
  std::size_t count = 0;
  for (const Chunk& chunk : chunks_) count += chunk.count;
  if (count == 0) return;
  batch_.logged_.add(chunks_);

  const Range slots = batch_.schedule_.helper_range(round.lineCount);
  batch_.helpers().count_chunks(queue, slots, round, stored.chunks, batch_.counts_);
  batch_.scan(round.lineCount, 0, starts_);
  const std::uint32_t parts = job_.attributes.empty() ? 1 : round.parts;
  for (std::uint32_t part = 0; part < parts; ++part, round.pointBase += round.partFloats) {
    Buffer<float>& gathered = part == 0 ? values_[0] : batch_.packed_parts_[part - 1];
    make_room(gathered, queue.device(), 3 * count);
    batch_.helpers().gather_chunks(queue, slots, round, stored.points, starts_, gathered);
  }
  queue.read(values_[0], batch_.logged_.extend(0, count));
  for (std::size_t i = 0; i < job_.attributes.size(); ++i) log_attribute(i, count, stage);
}

void PathlineRounds::log_attribute(std::size_t index, std::size_t count, const Stage& stage) {
  const Queue& queue = batch_.queue_;
  WantedAttribute wanted = job_.attributes[index];
  const std::span<float> home = batch_.logged_.extend(1 + index, count);
  if (!wanted.quantity && wanted.array == nullptr) {
    const TimeAxis& axis = job_.timetable.series->axis();
    auto next = home.begin();
    for (const Chunk& chunk : chunks_) {
      const double release = (release_time(chunk.id / 2) - axis.times.front()) * axis.scale;
      next = std::fill_n(next, chunk.count, static_cast<float>(release));
    }
    return;
  }
  // The speed between two snapshots is that of the vector between theirs.
  const bool is_speed = wanted.quantity == Quantity::speed;
  if (is_speed) wanted = {"", 3, Quantity::velocity};
  for (Buffer<float>& values : values_)
    make_room(values, queue.device(), wanted.components * count);
  if (wanted.is_measure()) {
    batch_.fill(job_, wanted, count, values_[0]);
  } else {
    for (const std::size_t side : {1U, 2U}) {
      Geometry& snapshot = side == 1 ? stage.from : stage.to;
      snapshot.fill(batch_.programs_, job_.periods,
                    {same_attribute_in(snapshot.field(), wanted), count, batch_.packed_parts_[1],
                     values_[side]},
                    [] {});
    }
    batch_.helpers().blend_snapshots(queue, batch_.schedule_.helper_range(count), count,
                                     static_cast<std::uint32_t>(wanted.components),
                                     is_speed ? 1U : 0U, batch_.packed_parts_[0], values_[1],
                                     values_[2], values_[0]);
  }
  queue.read(values_[0], home);
}

}  // namespace clabi::detail
