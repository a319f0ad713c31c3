#include "streamlines/report.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "common/tool.hpp"

namespace clabi::tools {
namespace {

struct Tally {
  explicit Tally(const Streamlines& streamlines) : points(streamlines.points().size()) {
    for (const LineSummary& summary : streamlines.summaries()) {
      // A seed outside has no ends, so it counts once.
      if (summary.forward == Reason::seed_outside || summary.backward == Reason::seed_outside) {
        ++reasons[Reason::seed_outside];
        continue;
      }
      ++lines;
      ++reasons[summary.forward];
      ++reasons[summary.backward];
    }
    reasons.erase(Reason::not_traced);
  }

  std::size_t count(Reason reason) const {
    return reasons.contains(reason) ? reasons.at(reason) : 0;
  }

  std::size_t points;
  std::size_t lines = 0;
  std::map<Reason, std::size_t> reasons;
};

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_bounds(const Box& box) {
  return fmt::format("x {:.9g} to {:.9g}, y {:.9g} to {:.9g}, z {:.9g} to {:.9g}", box.min[0],
                     box.max[0], box.min[1], box.max[1], box.min[2], box.max[2]);
}

std::string describe_lines(const Streamlines& lines) {
  const Tally tally(lines);
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : tally.reasons) {
    reasons.push_back(fmt::format("{} {}", count, to_string(reason)));
  }
  return fmt::format("{} with {}; ends: {}", counted(tally.lines, "line"),
                     counted(tally.points, "point"), fmt::join(reasons, ", "));
}

std::vector<std::string> warnings_about(const Streamlines& lines, const Grid& grid,
                                        bool has_bounds) {
  const Tally tally(lines);
  std::vector<std::string> warnings;
  if (const std::size_t outside = tally.count(Reason::seed_outside); outside > 0) {
    warnings.push_back(
        fmt::format("{} of {} gave no line, being outside {}the grid, which spans {}", outside,
                    counted(lines.size(), "seed"), has_bounds ? "--bounds or " : "",
                    describe_bounds(grid.bounds())));
  }
  if (tally.lines > 0 && tally.points == tally.lines && tally.count(Reason::stagnant) > 0) {
    warnings.emplace_back(
        "no line left its seed: the field is stagnant there, zero or no faster than --min-speed");
  }
  if (const std::size_t invalid = tally.count(Reason::invalid_value); invalid > 0) {
    warnings.push_back(fmt::format("{} met NaN or infinite vectors", counted(invalid, "line end")));
  }
  return warnings;
}

void print_run_as_json(const Device& device, const Streamlines& lines, const Seconds& seconds,
                       const std::vector<std::string>& explanation) {
  const Tally tally(lines);
  auto reasons = nlohmann::ordered_json::object();
  for (const auto& [reason, count] : tally.reasons) reasons[std::string(to_string(reason))] = count;
  nlohmann::ordered_json run({{"device", device.description()},
                              {"seeds", lines.size()},
                              {"lines", tally.lines},
                              {"points", tally.points},
                              {"steps", tally.points - tally.lines},
                              {"reasons", reasons},
                              {"seconds",
                               {{"read", seconds.read},
                                {"build", seconds.build},
                                {"upload", seconds.upload},
                                {"trace", seconds.trace},
                                {"write", seconds.write}}}});
  if (!explanation.empty()) run["explanation"] = explanation;
  print_json(run);
}

}  // namespace clabi::tools
