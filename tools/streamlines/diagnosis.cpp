#include "streamlines/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "field/storage.hpp"

namespace clabi::tools {
namespace {

/// The commonest reason for their ends, if nine lines in ten are short.
std::optional<Reason> reason_for_short_lines(const Tally& tally) {
  const auto* commonest = std::ranges::max_element(tally.ends_of_short_lines);
  if (tally.long_lines > tally.lines / 10 || *commonest == 0) return std::nullopt;
  return static_cast<Reason>(commonest - tally.ends_of_short_lines.data());
}

/// What keeps every line from moving, wherever its seed is. A field in a file is too large to
/// search.
std::optional<std::string> fault_of_field(const Run& run) {
  const auto& reader = detail::FieldAccess::data(run.field).reader;
  if (reader && reader->is_in_file()) return std::nullopt;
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
  const std::size_t index = run.tally.first_seed_outside;
  return fmt::format("{} of {} gave no line, being outside {}; seed {} is at {:.9g}",
                     run.tally.count(Reason::seed_outside), counted(run.tally.seeds, "seed"),
                     where_lines_may_be(run), index, fmt::join(run.seeding.seeds[index], ", "));
}

void warn_about_some_lines(const Run& run, std::vector<std::string>& warnings) {
  const auto warn = [&](std::size_t count, std::string_view of_what, std::string_view text) {
    if (count > 0) warnings.push_back(fmt::format("{} of {} {}", count, of_what, text));
  };
  const std::string seeds = counted(run.tally.seeds, "seed");
  warn(run.tally.masked_seeds, seeds, "did not move, being in masked, NaN or infinite vectors");
  warn(run.tally.still_seeds, seeds, "did not move, being where the flow is stagnant");
  warn(run.tally.count(Reason::invalid_value) - run.tally.ends_of_masked_seeds, "the ends",
       "met masked, NaN or infinite vectors");
  if (run.options.max_steps) return;
  warn(run.tally.count(Reason::max_steps), "the ends",
       "met the default limit on steps; --max-steps raises it");
}

}  // namespace

std::vector<std::string> warnings_about(const Run& run) {
  if (run.tally.seeds == 0) {
    return {"there are no lines: " +
            fault_of_field(run).value_or(
                "none of more than two points fits; check the limits on length, steps and speed, "
                "and that there is flow inside " +
                where_lines_may_be(run))};
  }
  std::vector<std::string> warnings;
  if (run.tally.count(Reason::seed_outside) > 0) warnings.push_back(about_seeds_outside(run));
  const CellRuler ruler(run.field.grid());
  if (const std::optional<Reason> reason = reason_for_short_lines(run.tally)) {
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
