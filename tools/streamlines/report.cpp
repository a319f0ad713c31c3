#include "streamlines/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/tool.hpp"

namespace clabi::tools {

Tally::Tally(const Streamlines& streamlines)
    : seeds(streamlines.size()), points(streamlines.points().size()) {
  const auto offsets = streamlines.offsets();
  std::size_t seed = 0;
  for (const LineSummary& summary : streamlines.summaries()) {
    if (offsets[seed + 1] > offsets[seed]) ++lines;
    ++seed;
    steps += summary.steps;
    if (summary.forward == Reason::seed_outside || summary.backward == Reason::seed_outside) {
      ++reasons[Reason::seed_outside];
    } else {
      ++reasons[summary.forward];
      ++reasons[summary.backward];
    }
  }
  reasons.erase(Reason::not_traced);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_bounds(const Box& box) {
  return fmt::format("x {:.9g} to {:.9g}, y {:.9g} to {:.9g}, z {:.9g} to {:.9g}", box.min[0],
                     box.max[0], box.min[1], box.max[1], box.min[2], box.max[2]);
}

std::string describe_lines(const Tally& tally) {
  if (tally.seeds == 0) return "no lines";
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : tally.reasons) {
    reasons.push_back(fmt::format("{} {}", count, to_string(reason)));
  }
  return fmt::format("{} with {}; ends: {}", counted(tally.lines, "line"),
                     counted(tally.points, "point"), fmt::join(reasons, ", "));
}

void print_run_as_json(const Device& device, const Tally& tally, const Seconds& seconds,
                       const std::vector<std::string>& explanation) {
  auto reasons = nlohmann::ordered_json::object();
  for (const auto& [reason, count] : tally.reasons) reasons[std::string(to_string(reason))] = count;
  nlohmann::ordered_json run({{"device", device.description()},
                              {"seeds", tally.seeds},
                              {"lines", tally.lines},
                              {"points", tally.points},
                              {"steps", tally.steps},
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
