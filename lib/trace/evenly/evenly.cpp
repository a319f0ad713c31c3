// Jobard and Lefer's method. The device traces candidates in batches, and knows nothing of the
// other lines. The host then accepts and cuts them one by one, in an order that no batch and
// no thread changes.

#include "trace/evenly/evenly.hpp"

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/planes.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "trace/diagnosis/diagnosis.hpp"
#include "trace/evenly/cut.hpp"
#include "trace/evenly/seeds.hpp"
#include "trace/progress.hpp"
#include "trace/told_once.hpp"
#include "trace/tracer_access.hpp"
#include "trace/validate.hpp"

namespace clabi {
namespace detail::evenly {
namespace {

constexpr std::uint32_t most_steps = 1U << 30U;
constexpr std::uint32_t longest_first_try = 4096;
/// Tracing one line again costs about as much as twice the steps for this many seeds of a batch.
constexpr std::size_t seeds_worth_a_retrace = 8;
/// The lines that threads look ahead for at once. More would leave more to the one that follows.
constexpr std::size_t group_size = 256;

/// The options for a candidate's first trace. Most lines are cut soon, so the steps are limited,
/// and only a few lines are traced again for longer. The limit is generous, because tracing one
/// line again costs as much as thousands of steps in a batch.
TraceOptions first_try(TraceOptions options, double spacing) {
  if (!options.step && !options.time_step && !options.max_step && spacing < 2)
    options.max_step = std::max(spacing / 2, options.min_step.value_or(0));
  const double usual_step = options.step.value_or(std::min(0.5, options.max_step.value_or(1)));
  const double steps = std::clamp(128 * spacing / usual_step, 16.0, 1.0 * longest_first_try);
  options.max_steps =
      std::min(static_cast<std::uint32_t>(steps), options.max_steps.value_or(most_steps));
  options.stop_at_loops = true;
  options.ends_only = false;
  return options;
}

class Filler {
 public:
  Filler(Team& team, const Space& space, double spacing, const TraceOptions& options,
         const Batching& batching)
      : team_(team),
        space_(space),
        options_(options),
        tracing_(first_try(without_hooks(options), spacing)),
        batching_(batching) {
    tracing_.is_cancelled = options.is_cancelled;
    tracing_.on_message = [this](const Message& message) { messages_.pass_on(message); };
  }

  Streamlines fill(std::span<const Point> first_seeds) {
    start(first_seeds);
    spread();
    fill_islands();
    if (result_.size() == 0) {
      tell(options_, note("no_even_lines",
                          "no line of more than two points was found; the field may be zero or "
                          "masked within the bounds, or the limits too short"));
    }
    progress_.end();
    return result_;
  }

 private:
  void start(std::span<const Point> first_seeds) {
    // The probe gives even an empty result its frame and attributes, and has the options checked.
    const Point middle = Segment{space_.region().min, space_.region().max}.at(0.5);
    Streamlines probe;
    trace(probe, std::span(&middle, 1), first_try_);
    data_.to_world = probe.to_world();
    data_.attributes.clear();
    for (const Attribute& attribute : probe.attributes())
      data_.attributes.push_back({attribute.name, attribute.components, {}});
    if (first_seeds.empty()) {
      consider(candidate(probe, 0, first_try_), middle);
      return;
    }
    std::vector<Point> seeds;
    for (const Point& world : first_seeds) {
      if (const Point p = space_.from_world(world); space_.contains(p)) seeds.push_back(p);
    }
    consider_all(seeds);
    if (result_.size() == first_seeds.size()) return;
    tell(options_, note("first_seeds_unused",
                        "{} of the {} first seeds gave no line, being outside, within the spacing "
                        "of an earlier "
                        "line, or where nothing flows",
                        first_seeds.size() - result_.size(), first_seeds.size()));
  }

  void spread() {
    for (auto seeds = flanks_.next_round(); !seeds.empty(); seeds = flanks_.next_round()) {
      retraces_ = 0;
      consider_all(seeds);
      // The limit follows whole rounds, since it can change a loop's last bits and no batch may.
      if (retraces_ * seeds_worth_a_retrace > seeds.size()) {
        first_try_ = std::min({2 * first_try_, longest_first_try, step_limit_});
      } else if (retraces_ == 0) {
        first_try_ = std::max(first_try_ - first_try_ / 8, shortest_first_try_);
      }
    }
  }

  void fill_islands() {
    // One line on an island leads to all the others there, so batches grow only while none is
    // found.
    constexpr std::size_t fewest = 16;
    std::size_t count = fewest;
    Streamlines lines;
    while (!sweep_.is_done()) {
      progress_.report(part_done());
      const std::vector<Point> places = sweep_.next();
      for (std::span<const Point> rest = places; !rest.empty();
           count = std::min(2 * count, batching_.batch_size)) {
        const std::vector<Point> seeds = take_batch(rest, std::min(count, batching_.batch_size));
        trace(lines, seeds, shortest_first_try_);
        for (std::size_t i = 0; i < seeds.size(); ++i) {
          if (!consider(candidate(lines, i, shortest_first_try_), seeds[i])) continue;
          spread();
          count = fewest;
        }
      }
    }
  }

  /// Takes seeds off the front of `seeds`, until `count` of them have room.
  std::vector<Point> take_batch(std::span<const Point>& seeds, std::size_t count) const {
    std::vector<Point> batch;
    for (std::size_t obstacle = 0; !seeds.empty() && batch.size() < count;
         seeds = seeds.subspan(1)) {
      if (laid_.has_room_for_seed(seeds.front(), obstacle)) batch.push_back(seeds.front());
    }
    return batch;
  }

  void consider_all(std::span<const Point> seeds) {
    while (!seeds.empty()) {
      const std::vector<Point> batch = take_batch(seeds, batching_.batch_size);
      trace(batch_, batch, first_try_);
      if (batching_.looks_ahead) {
        for (std::size_t first = 0; first < batch.size(); first += group_size)
          consider_group(batch, first, std::min(group_size, batch.size() - first));
      } else {
        for (std::size_t i = 0; i < batch.size(); ++i)
          consider(candidate(batch_, i, first_try_), batch[i]);
      }
    }
  }

  /// Lets threads check some of the batch's lines against those so far, and then accepts them in
  /// their order, which leaves one thread to check them only against each other.
  void consider_group(std::span<const Point> seeds, std::size_t first, std::size_t count) {
    group_.resize(std::max(group_.size(), count));
    const auto line = [&](std::size_t i) { return candidate(batch_, first + i, first_try_); };
    parallel_for(count, 8, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (!laid_.has_room_for_seed(seeds[first + i])) continue;
        group_[i].reset(line(i), space_);
        look_ahead(line(i), group_[i], laid_);
      }
    });
    for (std::size_t i = 0; i < count; ++i) {
      if (laid_.has_room_for_seed(seeds[first + i])) accept(line(i), group_[i], seeds[first + i]);
    }
  }

  Candidate candidate(const Streamlines& lines, std::size_t index, std::uint32_t steps) const {
    return {lines, index, options_.direction, steps, steps < step_limit_};
  }

  /// Says whether the line was accepted.
  bool consider(const Candidate& line, const Point& seed) {
    if (!laid_.has_room_for_seed(seed)) return false;
    halves_.reset(line, space_);
    return accept(line, halves_, seed);
  }

  bool accept(const Candidate& line, Halves& halves, const Point& seed) {
    const std::size_t first_stretch = laid_.size();
    const std::optional<Cut> cut = lay_down(line, halves, space_, laid_);
    if (!cut) {
      ++retraces_;
      const std::uint32_t steps =
          line.max_steps < step_limit_ / 4 ? 4 * line.max_steps : step_limit_;
      trace(retraced_, std::span(&seed, 1), steps);
      return consider(candidate(retraced_, 0, steps), seed);
    }
    if (cut->point_count() <= 2 || laid_.size() == first_stretch) {
      laid_.truncate(first_stretch);
      return false;
    }
    append(line, *cut, options_.ends_only, data_);
    flanks_.add_line(first_stretch, laid_.size());
    return true;
  }

  void trace(Streamlines& lines, std::span<const Point> seeds, std::uint32_t max_steps) {
    progress_.report(part_done());
    if (seeds.empty()) return;
    std::vector<Point> world;
    world.reserve(seeds.size());
    for (const Point& seed : seeds) world.push_back(space_.to_world(seed));
    tracing_.max_steps = max_steps;
    team_.trace(lines, world, tracing_);
  }

  double part_done() const {
    const double length = static_cast<double>(laid_.size()) * Stretch::longest;
    return 0.9 * std::min(1.0, length / (1.2 * space_.volume())) + 0.09 * sweep_.part_done();
  }

  Team& team_;
  const Space& space_;
  const TraceOptions& options_;
  TraceOptions tracing_;
  Batching batching_;
  /// The caller's limit on steps, and the limits for a candidate's first trace.
  std::uint32_t step_limit_ = std::min(options_.max_steps.value_or(most_steps), most_steps);
  std::uint32_t shortest_first_try_ = tracing_.max_steps.value_or(step_limit_);
  std::uint32_t first_try_ = shortest_first_try_;
  /// How often in this round a line was traced again for longer.
  std::size_t retraces_ = 0;
  Progress progress_{options_};
  ToldOnce messages_{options_};
  Stretches laid_{space_};
  Flanks flanks_{space_, laid_};
  Sweep sweep_{space_, laid_};
  /// These keep their memory from one use to the next.
  Streamlines batch_;
  Streamlines retraced_;
  Halves halves_;
  std::vector<Halves> group_;
  Streamlines result_;
  LineData& data_ = FieldAccess::recycle(result_);
};

}  // namespace

Streamlines trace_in_batches(Tracer& tracer, double spacing, std::span<const Point> first_seeds,
                             const TraceOptions& options, const Batching& batching) {
  validate(options);
  Team& team = TracerAccess::team(tracer);
  if (FieldAccess::series(team.leader().field())) {
    throw InputError(failure("invalid_option",
                             "{} is for streamlines, since pathlines cross; give seeds instead",
                             Option{"evenly_spaced"}));
  }
  if (options.section || is_polar(team.leader().field().coordinates())) {
    throw InputError(failure("invalid_option", "{} does not go with {}; give seeds instead",
                             Option{"evenly_spaced"},
                             options.section ? phrase("{}", Option{"section"})
                                             : plain("a spherical or cylindrical grid")));
  }
  const Space space = space_of(team.leader().batches().geometry(), spacing, options);
  if (const auto moved = about_moved_seeds(team.leader().field(), first_seeds))
    tell(options, *moved);
  Streamlines lines = Filler(team, space, spacing, options, batching).fill(first_seeds);
  if (hears_warnings(options)) {
    LineCounter counter(team.leader().field(), options.ends_only, lines.size());
    counter.add(lines);
    diagnose(counter.tally(), team.leader(), {}, options);
  }
  return lines;
}

}  // namespace detail::evenly

Streamlines trace_evenly(Tracer& tracer, double spacing, std::span<const Point> first_seeds,
                         const TraceOptions& options) {
  // In a larger batch, more of the candidates are shut out by earlier ones after being traced. A
  // GPU takes no longer for those.
  const bool is_gpu = tracer.device().info().type == DeviceType::gpu;
  // Looking ahead doubles the work, since it is also done for lines that are then shut out.
  const bool has_many_cores = detail::usable_cores() >= 4;
  return detail::evenly::trace_in_batches(tracer, spacing, first_seeds, options,
                                          {is_gpu ? 2048U : 512U, has_many_cores});
}

}  // namespace clabi
