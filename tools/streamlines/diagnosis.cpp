#include "streamlines/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"

namespace clabi::tools {
namespace {

/// Measures lengths in the grid's average cell.
class CellRuler {
 public:
  explicit CellRuler(const Grid& grid) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto cells = static_cast<double>(grid.shape[axis] - 1);
      if (cells == 0) continue;
      const double size =
          std::abs(detail::distance_at(grid, axis, cells) - detail::distance_at(grid, axis, 0)) /
          cells;
      for (std::size_t c = 0; c < 3; ++c)
        to_cells_.linear[axis][c] = grid.direction[c][axis] / size;
      longest_side_ = std::max(longest_side_, size);
      diagonal_ = std::hypot(diagonal_, cells);
    }
  }

  double longest_side() const { return longest_side_; }
  /// A line below this length shows nothing of the flow.
  double short_length() const { return std::min(2.0, diagonal_ / 10); }

  bool is_short(std::span<const LocalPoint> line, const Transform& to_world) const {
    double length = 0;
    for (std::size_t i = 1; i < line.size() && length < short_length(); ++i) {
      const Point from = to_world(line[i - 1]);
      const Point to = to_world(line[i]);
      const auto [x, y, z] = to_cells_(Point{to[0] - from[0], to[1] - from[1], to[2] - from[2]});
      length += std::hypot(x, y, z);
    }
    return length < short_length();
  }

 private:
  Transform to_cells_{.linear = {}};
  double longest_side_ = 0;
  double diagonal_ = 0;
};

/// The commonest reason for their ends, if nine lines in ten are short.
std::optional<Reason> reason_for_short_lines(const Run& run, const CellRuler& ruler) {
  // Two ends may lie close together however far the line went.
  const auto arcs =
      run.options.ends_only ? run.lines.attribute("arc_length").values : std::span<const float>{};
  const auto went_far = [&](std::size_t i) {
    if (arcs.empty()) return false;
    const auto offsets = run.lines.offsets();
    const double length = std::abs(arcs[offsets[i]]) + std::abs(arcs[offsets[i + 1] - 1]);
    return length >= ruler.short_length() * ruler.longest_side();
  };
  std::map<Reason, std::size_t> ends;
  std::size_t long_lines = 0;
  for (std::size_t i = 0; i < run.lines.size(); ++i) {
    const auto line = run.lines.line(i);
    if (line.empty() || (!went_far(i) && ruler.is_short(line, run.lines.to_world()))) {
      ++ends[run.lines.summaries()[i].forward];
      ++ends[run.lines.summaries()[i].backward];
    } else if (++long_lines > run.tally.lines / 10) {
      return std::nullopt;
    }
  }
  ends.erase(Reason::not_traced);
  ends.erase(Reason::seed_outside);
  if (ends.empty()) return std::nullopt;
  return std::ranges::max_element(ends, {}, [](const auto& end) { return end.second; })->first;
}

/// What keeps every line from moving, wherever its seed is.
std::optional<std::string> fault_of_field(const Run& run) {
  const double fastest = summarize_vectors(run.field).greatest;
  if (std::isnan(fastest)) {
    return "every vector of the field is masked, NaN or infinite; check --mask and --vectors";
  }
  if (fastest == 0) {
    return "the field is zero everywhere, so every seed is stagnant; --info lists the file's "
           "arrays, and --vectors or --select chooses another";
  }
  if (fastest <= run.options.min_speed) {
    return fmt::format(
        "every seed is stagnant, since --min-speed is {:g} and the fastest flow {:g}",
        run.options.min_speed, fastest);
  }
  if (fastest > 1e20) {
    return fmt::format(
        "the seeds are in still or masked flow, or in flow that counts as still beside the field's "
        "greatest speed of {:g}; if that is a fill value, make it NaN or use --mask",
        fastest);
  }
  return std::nullopt;
}

std::string cause_of(Reason reason, const Run& run, const CellRuler& ruler) {
  const TraceOptions& options = run.options;
  switch (reason) {
    case Reason::max_length:
      return fmt::format(
          "--max-length is in the file's units, in which a cell is about {:.3g} long",
          ruler.longest_side());
    case Reason::max_steps:
      return fmt::format("they ran out of steps; raise --max-steps or {}",
                         options.time_step ? "--time-step"
                         : options.step    ? "--step"
                                           : "--max-step");
    case Reason::left_domain:
      return fmt::format("the flow leaves {} right by the seeds; move them{}",
                         options.bounds ? "--bounds or the grid" : "the grid",
                         options.direction == Direction::both ? "" : ", or change --direction");
    case Reason::stagnant:
      return fault_of_field(run).value_or(fmt::format(
          "the flow is stagnant at or near the seeds, being zero{}; move them",
          options.min_speed > 0 ? " or no faster than --min-speed" : " or at a sink or source"));
    case Reason::invalid_value:
      return fault_of_field(run).value_or(
          "the seeds are in or beside masked, NaN or infinite vectors; move them, or check --mask");
    case Reason::closed_loop:
      return "they go round very small loops; move the seeds away from the loops' centres";
    default: return "they come too close to each other; choose a wider --evenly-spaced";
  }
}

std::string where_lines_may_be(const Run& run) {
  std::string text = "the grid, which spans " + describe_bounds(run.field.grid().bounds());
  if (run.options.bounds)
    text += ", or --bounds, which spans " + describe_bounds(*run.options.bounds);
  return text;
}

std::string about_seeds_outside(const Run& run) {
  const auto summaries = run.lines.summaries();
  const auto first = std::ranges::find_if(summaries, [](const LineSummary& line) {
    return line.forward == Reason::seed_outside || line.backward == Reason::seed_outside;
  });
  const auto index = static_cast<std::size_t>(first - summaries.begin());
  return fmt::format("{} of {} gave no line, being outside {}; seed {} is at {:.9g}",
                     run.tally.count(Reason::seed_outside), counted(run.tally.seeds, "seed"),
                     where_lines_may_be(run), index, fmt::join(run.seeding.seeds[index], ", "));
}

void warn_about_some_lines(const Run& run, std::vector<std::string>& warnings) {
  std::size_t masked = 0;
  std::size_t masked_ends = 0;
  std::size_t still = 0;
  for (const LineSummary& line : run.lines.summaries()) {
    const auto ends = [&](Reason reason) {
      return (line.forward == reason ? 1U : 0U) + (line.backward == reason ? 1U : 0U);
    };
    if (line.steps > 0) continue;
    masked_ends += ends(Reason::invalid_value);
    if (ends(Reason::invalid_value) > 0) {
      ++masked;
    } else if (ends(Reason::stagnant) > 0) {
      ++still;
    }
  }
  const auto warn = [&](std::size_t count, std::string_view of_what, std::string_view text) {
    if (count > 0) warnings.push_back(fmt::format("{} of {} {}", count, of_what, text));
  };
  const std::string seeds = counted(run.tally.seeds, "seed");
  warn(masked, seeds, "did not move, being in masked, NaN or infinite vectors");
  warn(still, seeds, "did not move, being where the flow is stagnant");
  warn(run.tally.count(Reason::invalid_value) - masked_ends, "the ends",
       "met masked, NaN or infinite vectors");
  if (run.options.max_steps) return;
  warn(run.tally.count(Reason::max_steps), "the ends",
       "met the default limit on steps; --max-steps raises it");
}

}  // namespace

std::vector<std::string> warnings_about(const Run& run) {
  if (run.lines.size() == 0) {
    return {"there are no lines: " +
            fault_of_field(run).value_or(
                "none of more than two points fits; check the limits on length, steps and speed, "
                "and that there is flow inside " +
                where_lines_may_be(run))};
  }
  std::vector<std::string> warnings;
  if (run.tally.count(Reason::seed_outside) > 0) warnings.push_back(about_seeds_outside(run));
  const CellRuler ruler(run.field.grid());
  if (const std::optional<Reason> reason = reason_for_short_lines(run, ruler)) {
    const std::string finding =
        run.tally.steps == 0 ? "no line left its seed"
                             : fmt::format("all or nearly all lines are short, below {:.2g} cells",
                                           ruler.short_length());
    warnings.push_back(finding + ": " + cause_of(*reason, run, ruler));
  } else {
    warn_about_some_lines(run, warnings);
  }
  return warnings;
}

ArraySummary summarize_vectors(const VectorField& field) {
  ArraySummary vectors{{"velocity", 3}, NAN, NAN};
  const auto [nx, ny, nz] = field.shape();
  for (std::size_t i = 0; i < nx * ny * nz; ++i) {
    const auto [u, v, w] = field.at(i % nx, i / nx % ny, i / nx / ny);
    if (!std::isfinite(u) || !std::isfinite(v) || !std::isfinite(w)) continue;
    vectors.least = std::fmin(vectors.least, std::hypot(u, v, w));
    vectors.greatest = std::fmax(vectors.greatest, std::hypot(u, v, w));
  }
  return vectors;
}

}  // namespace clabi::tools
