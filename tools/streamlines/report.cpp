#include "streamlines/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "common/tool.hpp"

namespace clabi::tools {
namespace {

/// The names of those that occur, with their counts.
std::vector<std::pair<std::string, std::size_t>> named_reasons(const Tally& tally) {
  std::vector<std::pair<std::string, std::size_t>> reasons;
  for (std::size_t i = 0; i < tally.reasons.size(); ++i) {
    if (tally.reasons[i] > 0)
      reasons.emplace_back(to_string(static_cast<Reason>(i)), tally.reasons[i]);
  }
  return reasons;
}

}  // namespace

std::string describe_field(const VectorField& field) {
  const std::string bounds = describe_bounds(field.bounds());
  const Mesh* mesh = field.mesh();
  if (mesh == nullptr)
    return fmt::format("the grid has {} points and spans {}", fmt::join(field.grid().shape, " x "),
                       bounds);
  const std::size_t blocks = mesh->blocks().size();
  return fmt::format("the mesh has {} and {}{}, and spans {}",
                     counted(mesh->point_count(), "point"), counted(mesh->cell_count(), "cell"),
                     blocks > 1 ? fmt::format(" in {} blocks", blocks) : "", bounds);
}

std::string describe_lines(const Tally& tally) {
  if (tally.seeds == 0) return "no lines";
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : named_reasons(tally)) {
    reasons.push_back(fmt::format("{} {}", count, reason));
  }
  return fmt::format("{} with {}; ends: {}", counted(tally.lines(), "line"),
                     counted(tally.points, "point"), fmt::join(reasons, ", "));
}

void print_run_as_json(const RunReport& report) {
  const auto& [device, tally, seconds, ranks, explanation, messages] = report;
  auto reasons = nlohmann::ordered_json::object();
  for (const auto& [reason, count] : named_reasons(tally)) reasons[reason] = count;
  nlohmann::ordered_json run({{"device", device},
                              {"seeds", tally.seeds},
                              {"lines", tally.lines()},
                              {"points", tally.points},
                              {"steps", tally.steps},
                              {"reasons", reasons},
                              {"seconds",
                               {{"read", seconds.read},
                                {"build", seconds.build},
                                {"upload", seconds.upload},
                                {"trace", seconds.trace},
                                {"write", seconds.write}}}});
  for (const RankReport& rank : ranks) {
    run["ranks"].push_back({{"host", rank.host},
                            {"device", rank.device},
                            {"seeds", rank.tally.seeds},
                            {"lines", rank.tally.lines()},
                            {"points", rank.tally.points},
                            {"steps", rank.tally.steps}});
  }
  if (!explanation.empty()) run["explanation"] = explanation;
  run["messages"] = as_json(messages);
  print_json(run);
}

}  // namespace clabi::tools
