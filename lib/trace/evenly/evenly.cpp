// Jobard and Lefer's method. The device traces candidates in batches, and knows nothing of the
// other lines. The host then accepts and cuts them one by one, in an order that no batch changes.

#include "trace/evenly/evenly.hpp"

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/planes.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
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

/// The options for a candidate's first trace. Most lines are cut soon, so the steps are limited,
/// and only a few lines are traced again for longer. The limit is generous, because tracing one
/// line again costs as much as thousands of steps in a batch.
TraceOptions first_try(TraceOptions options, double spacing) {
  if (!options.step && !options.time_step && !options.max_step && spacing < 2)
    options.max_step = std::max(spacing / 2, options.min_step.value_or(0));
  const double usual_step = options.step.value_or(std::min(0.5, options.max_step.value_or(1)));
  const double steps = std::clamp(128 * spacing / usual_step, 16.0, 4096.0);
  options.max_steps =
      std::min(static_cast<std::uint32_t>(steps), options.max_steps.value_or(most_steps));
  options.stop_at_loops = true;
  options.ends_only = false;
  return options;
}

class Filler {
 public:
  Filler(Team& team, const Space& space, double spacing, const TraceOptions& options,
         std::size_t batch_size)
      : team_(team),
        space_(space),
        options_(options),
        tracing_(first_try(without_hooks(options), spacing)),
        batch_size_(batch_size) {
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
    const Streamlines probe = trace(std::span(&middle, 1));
    data_.to_world = probe.to_world();
    data_.attributes.clear();
    for (const Attribute& attribute : probe.attributes())
      data_.attributes.push_back({attribute.name, attribute.components, {}});
    if (first_seeds.empty()) {
      consider(probe, 0, middle);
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
    for (auto seeds = flanks_.next_round(); !seeds.empty(); seeds = flanks_.next_round())
      consider_all(seeds);
  }

  void fill_islands() {
    // One line on an island leads to all the others there, so batches grow only while none is
    // found.
    for (std::size_t count = 1; !sweep_.is_done(); count = std::min(2 * count, batch_size_)) {
      const std::vector<Point> seeds = sweep_.next(count);
      const Streamlines lines = trace(seeds);
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        if (!consider(lines, i, seeds[i])) continue;
        spread();
        count = 1;
      }
    }
  }

  void consider_all(std::span<const Point> seeds) {
    for (auto next = seeds.begin(); next != seeds.end();) {
      std::vector<Point> batch;
      for (; next != seeds.end() && batch.size() < batch_size_; ++next) {
        if (capsules_.has_room_for_seed(*next)) batch.push_back(*next);
      }
      const Streamlines lines = trace(batch);
      for (std::size_t i = 0; i < batch.size(); ++i) consider(lines, i, batch[i]);
    }
  }

  /// Says whether the line was accepted.
  bool consider(const Streamlines& lines, std::size_t index, const Point& seed) {
    return capsules_.has_room_for_seed(seed) && accept(lines, index, seed, *tracing_.max_steps);
  }

  bool accept(const Streamlines& lines, std::size_t index, const Point& seed, std::uint32_t steps) {
    const std::uint32_t limit = std::min(options_.max_steps.value_or(most_steps), most_steps);
    const Candidate line{lines, index, options_.direction, steps < limit};
    const std::size_t first_capsule = capsules_.size();
    const std::optional<Cut> cut = lay_down(line, space_, capsules_);
    if (!cut) {
      TraceOptions longer = tracing_;
      longer.max_steps = steps < limit / 4 ? 4 * steps : limit;
      const Point world = space_.to_world(seed);
      return accept(trace_world(std::span(&world, 1), longer), 0, seed, *longer.max_steps);
    }
    if (cut->point_count() <= 2 || capsules_.size() == first_capsule) {
      capsules_.truncate(first_capsule);
      return false;
    }
    append(line, *cut, options_.ends_only, data_);
    flanks_.add_line(first_capsule, capsules_.size());
    return true;
  }

  Streamlines trace(std::span<const Point> seeds) {
    progress_.report(part_done());
    if (seeds.empty()) return {};
    std::vector<Point> world;
    for (const Point& seed : seeds) world.push_back(space_.to_world(seed));
    return trace_world(world, tracing_);
  }

  Streamlines trace_world(std::span<const Point> seeds, const TraceOptions& options) {
    Streamlines lines;
    team_.trace(lines, seeds, options);
    return lines;
  }

  double part_done() const {
    const double length = static_cast<double>(capsules_.size()) * Capsule::longest;
    return 0.9 * std::min(1.0, length / (1.2 * space_.volume())) + 0.09 * sweep_.part_done();
  }

  Team& team_;
  const Space& space_;
  const TraceOptions& options_;
  TraceOptions tracing_;
  std::size_t batch_size_;
  Progress progress_{options_};
  ToldOnce messages_{options_};
  Capsules capsules_{space_};
  Flanks flanks_{space_, capsules_};
  Sweep sweep_{space_, capsules_};
  Streamlines result_;
  LineData& data_ = FieldAccess::recycle(result_);
};

}  // namespace

Streamlines trace_in_batches(Tracer& tracer, double spacing, std::span<const Point> first_seeds,
                             const TraceOptions& options, std::size_t batch_size) {
  validate(options);
  Team& team = TracerAccess::team(tracer);
  if (FieldAccess::series(team.leader().field())) {
    throw InputError(failure("invalid_option",
                             "{} is for streamlines, since pathlines cross; give seeds instead",
                             Option{"evenly_spaced"}));
  }
  if (FieldAccess::series(team.leader().field())) {
    throw InputError(failure("invalid_option", "{} is for streamlines; give pathlines their seeds",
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
  Streamlines lines = Filler(team, space, spacing, options, batch_size).fill(first_seeds);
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
  // In a larger batch, more of the candidates are shut out by earlier ones after being traced.
  constexpr std::size_t batch_size = 512;
  return detail::evenly::trace_in_batches(tracer, spacing, first_seeds, options, batch_size);
}

}  // namespace clabi
