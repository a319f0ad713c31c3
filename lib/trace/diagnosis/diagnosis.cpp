#include "trace/diagnosis/diagnosis.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "field/planes.hpp"
#include "field/speeds.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/device_tracer.hpp"
#include "trace/diagnosis/wording.hpp"

namespace clabi::detail {
namespace {

class Diagnosis {
 public:
  Diagnosis(const Tally& tally, const DeviceTracer& tracer, const TraceOptions& options)
      : tally_(tally),
        field_(tracer.field()),
        largest_component_(tracer.largest_component()),
        options_(options) {}

  void tell_all(std::span<const Point> seeds) const {
    if (tally_.seeds == 0) return tell(options_, about_no_lines());
    if (tally_.count(Reason::seed_outside) > 0) tell(options_, about_seeds_outside(seeds));
    if (tally_.not_followed > 0) tell(options_, about_lines_not_followed());
    if (options_.section) return tell_of_crossings();
    if (const std::optional<Message> message = about_short_lines()) return tell(options_, *message);
    tell_of_seeds("seeds_masked", tally_.masked_seeds, plain("in masked, NaN or infinite vectors"));
    tell_of_seeds("seeds_stagnant", tally_.still_seeds,
                  doubt_of_fill_value().value_or(plain("where the flow is stagnant")));
    for (std::size_t reason = 0; reason < tally_.reasons.size(); ++reason) {
      const std::size_t ends = tally_.reasons[reason] - tally_.ends_at_seeds[reason];
      if (ends == 0) continue;
      if (const std::optional<Message> message = about_ends(static_cast<Reason>(reason), ends))
        tell(options_, *message);
    }
  }

 private:
  /// The warning, if any, for so many `ends` of lines that did leave their seeds. Each reason that
  /// deserves one has a case here.
  std::optional<Message> about_ends(Reason reason, std::size_t ends) const {
    switch (reason) {
      case Reason::invalid_value:
        return warning("ends_masked", "{} of the ends met masked, NaN or infinite vectors", ends);
      case Reason::max_steps:
        if (options_.max_steps) return std::nullopt;
        return warning("default_max_steps",
                       "{} of the ends met the default limit on steps; {} raises it", ends,
                       Option{"max_steps"});
      case Reason::max_length: return about_default_length();
      default: return std::nullopt;
    }
  }

  /// A line's steps are its crossings here, so they say nothing of how far it went.
  void tell_of_crossings() const {
    if (tally_.steps == 0 && tally_.lines() > 0) {
      tell(options_,
           warning("no_crossings", "no line crossed {} before it ended", Option{"section"}));
    }
    if (options_.max_length || tally_.lines_at_max_length == 0) return;
    tell(options_,
         warning("default_max_length", "{} of {} stopped at the default length; {} or {} raises it",
                 tally_.lines_at_max_length, counted(tally_.lines(), "line"),
                 Option{"max_crossings"}, Option{"max_length"}));
  }

  /// A whole line shows where it was cut, but its two ends pass for a start and a destination.
  std::optional<Message> about_default_length() const {
    const std::size_t moved = tally_.lines() - tally_.masked_seeds - tally_.still_seeds;
    if (!options_.ends_only || options_.max_length || options_.max_time ||
        tally_.lines_at_max_length <= moved / 10)
      return std::nullopt;
    return warning("default_max_length",
                   "{} of {} stopped at the default length of two diagonals, so their ends and "
                   "times are not where and when they leave or come to rest; {} raises it",
                   tally_.lines_at_max_length, counted(moved, "line"), Option{"max_length"});
  }

  void tell_of_seeds(std::string_view code, std::size_t count, const Message& where) const {
    if (count == 0) return;
    tell(options_, warning(code, "{} of {} did not move, being {}", count,
                           counted(tally_.seeds, "seed"), where));
  }

  Message about_lines_not_followed() const {
    return warning("lines_not_followed",
                   "{} of {} ended as stagnant where the flow goes on but turns too sharply for "
                   "fixed steps, as in a vortex core; leave out {}, and adaptive steps follow them",
                   tally_.not_followed, counted(tally_.lines(), "line"), Option{"step"});
  }

  Message about_no_lines() const {
    return warning("no_lines", "there are no lines: {}",
                   fault_of_field().value_or(phrase(
                       "none of more than two points fits; check the limits on length, steps and "
                       "speed, and that there is flow inside {}",
                       where_lines_may_be())));
  }

  Message about_seeds_outside(std::span<const Point> seeds) const {
    const std::size_t first = tally_.first_seed_outside;
    return warning("seeds_outside", "{} of {} gave no line, being outside {}; seed {} is at {}",
                   tally_.count(Reason::seed_outside), counted(tally_.seeds, "seed"),
                   where_lines_may_be(), first,
                   fmt::format("{:.9g}", fmt::join(seeds[first], ", ")));
  }

  /// Warns if nine lines in ten are short, and blames the commonest reason for their ends.
  std::optional<Message> about_short_lines() const {
    const auto commonest = [](const ReasonCounts& counts) {
      return static_cast<Reason>(std::ranges::max_element(counts) - counts.begin());
    };
    if (tally_.lines() == 0) return std::nullopt;
    if (tally_.steps == 0) {
      return warning("no_line_moved", "no line left its seed: {}",
                     cause_of(commonest(tally_.ends_at_seeds)));
    }
    // Where nearly all seeds are outside, too few lines may have been measured to judge by.
    const std::size_t measured = tally_.long_lines + tally_.short_lines;
    if (tally_.long_lines > measured / 10 || measured < std::min<std::size_t>(tally_.lines(), 20))
      return std::nullopt;
    return warning("short_lines", "all or nearly all lines are short, below {:.2g} cells: {}",
                   CellRuler(field_).short_length(),
                   cause_of(commonest(tally_.ends_of_short_lines)));
  }

  Message cause_of(Reason reason) const {
    switch (reason) {
      case Reason::max_length:
        return phrase("{} is in the file's units, in which a cell is about {:.3g} long",
                      Option{"max_length"}, CellRuler(field_).longest_side());
      case Reason::max_time:
        return phrase(
            "the flow hardly moves them in the time that they run; check {}, and that "
            "times, positions and vectors have units that agree",
            Option{"max_time"});
      case Reason::max_steps:
        return phrase("they ran out of steps; raise {} or {}", Option{"max_steps"},
                      Option{options_.time_step ? "time_step"
                             : options_.step    ? "step"
                                                : "max_step"});
      case Reason::left_domain:
        return phrase(
            "the flow leaves {} right by the seeds; move them{}",
            options_.bounds ? phrase("{} or the grid", Option{"bounds"}) : plain("the grid"),
            options_.direction == Direction::both ? Message{}
                                                  : phrase(", or change {}", Option{"direction"}));
      case Reason::stagnant:
        return fault_of_field().value_or(
            phrase("the flow is stagnant at or near the seeds, being zero or {}; move them",
                   options_.min_speed > 0 ? phrase("no faster than {}", Option{"min_speed"})
                                          : plain("at a sink or source")));
      case Reason::invalid_value:
        return fault_of_field().value_or(
            phrase("the seeds are in or beside masked, NaN or infinite vectors; move them, or "
                   "check {}",
                   Option{"mask"}));
      case Reason::closed_loop:
        return plain("they go round very small loops; move the seeds away from the loops' centres");
      case Reason::too_close:
        return phrase("they come too close to each other; choose a wider {}",
                      Option{"evenly_spaced"});
      default: return phrase("they end as {}", to_string(reason));
    }
  }

  /// Says where seeds that do not move may be, if the field has a huge value.
  std::optional<Message> doubt_of_fill_value() const {
    if (largest_component_ <= 1e20) return std::nullopt;
    return phrase(
        "in still or masked flow, or in flow that counts as still beside the field's largest "
        "component, of size {:g}; if that is a fill value, make it NaN or give it as {}",
        largest_component_, Option{"fill_value"});
  }

  /// What keeps every line from moving, wherever its seed is.
  std::optional<Message> fault_of_field() const {
    if (const auto where = doubt_of_fill_value()) return phrase("the seeds are {}", *where);
    // The first snapshot says nothing of the others.
    if (FieldAccess::series(field_)) return std::nullopt;
    // The vectors are read only if the field is nearly sure to be at fault, and never from a file.
    const auto& reader = FieldAccess::data(field_).reader;
    if (largest_component_ > options_.min_speed || (reader && reader->is_in_file()))
      return std::nullopt;
    const double fastest = speeds_in(field_).greatest;
    if (std::isnan(fastest)) {
      return phrase("every vector of the field is masked, NaN or infinite; check {} and {}",
                    Option{"mask"}, Option{"vectors"});
    }
    if (fastest == 0) {
      return phrase(
          "the field is zero everywhere, so every seed is stagnant; {} or {} chooses other vectors "
          "of a file",
          Option{"vectors"}, Option{"select"});
    }
    if (fastest > options_.min_speed) return std::nullopt;
    return phrase("every seed is stagnant, since {} is {:g} and the fastest flow {:g}",
                  Option{"min_speed"}, options_.min_speed, fastest);
  }

  Message where_lines_may_be() const {
    if (is_polar(field_.coordinates())) {
      const Box own = field_.grid().bounds();
      const bool is_spherical = field_.coordinates() == Coordinates::spherical;
      return phrase("the grid, which spans r {:g} to {:g}, {} {:g} to {:g}, {} {:g} to {:g}",
                    own.min[0], own.max[0], is_spherical ? "theta" : "phi", own.min[1], own.max[1],
                    is_spherical ? "phi" : "z", own.min[2], own.max[2]);
    }
    Message grid = phrase(
        "{} {}",
        field_.mesh() != nullptr ? "the mesh's cells, which lie within" : "the grid, which spans",
        describe_bounds(field_.bounds()));
    if (!options_.bounds) return grid;
    return phrase("{}, or {}, which spans {}", grid, Option{"bounds"},
                  describe_bounds(*options_.bounds));
  }

  const Tally& tally_;
  const VectorField& field_;
  double largest_component_;
  const TraceOptions& options_;
};

}  // namespace

void diagnose(const Tally& tally, const DeviceTracer& tracer, std::span<const Point> seeds,
              const TraceOptions& options) {
  if (const auto moved = about_moved_seeds(tracer.field(), seeds)) tell(options, *moved);
  if (hears_warnings(options)) Diagnosis(tally, tracer, options).tell_all(seeds);
}

}  // namespace clabi::detail
