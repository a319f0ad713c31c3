#include "streamlines/info.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/tool.hpp"
#include "streamlines/report.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

const char* name_of(Centering centering) {
  return centering == Centering::cells ? "cells" : "points";
}

}  // namespace

void print_summary(const FileSummary& summary, bool as_json) {
  const Grid& grid = summary.grid;
  const Box box = grid.bounds();
  if (as_json) {
    auto arrays = nlohmann::ordered_json::array();
    for (const auto& [info, least, greatest] : summary.arrays) {
      arrays.push_back({{"name", info.name},
                        {"components", info.components},
                        {"centering", name_of(info.centering)},
                        {"range", {least, greatest}}});
    }
    print_json(
        {{"shape", grid.shape},
         {"origin", grid.origin},
         {"spacing", grid.spacing},
         {"direction", grid.direction},
         {"bounds", {box.min[0], box.max[0], box.min[1], box.max[1], box.min[2], box.max[2]}},
         {"arrays", arrays}});
    return;
  }
  fmt::print("grid:    {} points\norigin:  {:.9g}\nspacing: {:.9g}\nbounds:  {}\narrays:\n",
             fmt::join(grid.shape, " x "), fmt::join(grid.origin, ", "),
             fmt::join(grid.spacing, ", "), describe_bounds(box));
  for (const auto& [info, least, greatest] : summary.arrays) {
    fmt::print("  {}: {} on {}, {} {:g} to {:g}\n", detail::printable(info.name),
               counted(info.components, "component"), name_of(info.centering),
               info.components == 1 ? "from" : "magnitudes", least, greatest);
  }
}

}  // namespace clabi::tools
