#include "layout-check/report/source_report.hpp"

#include <algorithm>
#include <set>

namespace clabi::tools {

bool Comparison::agrees() const {
  return std::ranges::none_of(differences, &detail::Difference::is_error);
}

std::string StructReport::verdict() const {
  if (is_invalid) return "invalid";
  if (!std::ranges::all_of(comparisons, &Comparison::agrees)) return "differs";
  const bool measured =
      std::ranges::any_of(comparisons, [](auto& c) { return !c.devices.empty(); });
  return measured && omissions.empty() ? "agrees" : "unchecked";
}

ExitStatus SourceReport::status() const {
  std::set<ExitStatus> found;
  for (const Omission& omission : omissions) found.insert(omission.status);
  for (const StructReport& each : structs) {
    if (each.is_invalid) return bad_input;
    if (each.verdict() == "differs") found.insert(layouts_disagree);
    for (const Omission& omission : each.omissions) found.insert(omission.status);
  }
  for (const Trip& trip : trips) {
    // What kept a trip from running has its own status.
    if (trip.outcome == Outcome::intact || trip.outcome == Outcome::not_run) continue;
    const bool is_fault = trip.outcome == Outcome::wrong_values || trip.outcome == Outcome::refused;
    found.insert(is_fault ? layouts_disagree : failure);
  }
  found.erase(done);
  return found.empty() ? done : *found.begin();
}

}  // namespace clabi::tools
