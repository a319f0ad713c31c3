#include "streamlines/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/tool.hpp"
#include "streamlines/report.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using detail::printable;

const char* name_of(Centering centering) {
  return centering == Centering::cells ? "cells" : "points";
}

const char* kind_of(const Grid& grid) {
  const auto is_even = [](const std::vector<double>& axis) { return axis.empty(); };
  return std::ranges::all_of(grid.coordinates, is_even) ? "uniform" : "rectilinear";
}

std::string describe_spacing(const Grid& grid, std::size_t axis) {
  const std::vector<double>& points = grid.coordinates[axis];
  if (points.size() < 2) return fmt::format("{:.9g}", grid.spacing[axis]);
  std::vector<double> cells;
  for (std::size_t i = 1; i < points.size(); ++i) cells.push_back(points[i] - points[i - 1]);
  const auto [least, greatest] =
      std::ranges::minmax(cells, {}, [](double cell) { return std::abs(cell); });
  return fmt::format("{:g} to {:g}", least, greatest);
}

std::string describe_array(const ArraySummary& array) {
  const ArrayInfo& info = array.info;
  const std::string range =
      std::isnan(array.least)
          ? "no finite value"
          : fmt::format("{} {:g} to {:g}{}{}", info.components == 1 ? "from" : "magnitudes",
                        array.least, array.greatest, info.unit.empty() ? "" : " ", info.unit);
  return printable(fmt::format("{}: {} on {}, {}", info.name, counted(info.components, "component"),
                               name_of(info.centering), range));
}

}  // namespace

void print_summary_as_json(const FileSummary& summary, std::span<const Message> messages) {
  const Grid& grid = summary.grid;
  const Box box = grid.bounds();
  auto arrays = nlohmann::ordered_json::array();
  for (const auto& [info, least, greatest] : summary.arrays) {
    arrays.push_back({{"name", info.name},
                      {"components", info.components},
                      {"centering", name_of(info.centering)},
                      {"unit", info.unit},
                      {"range", {least, greatest}}});
  }
  print_json({{"kind", kind_of(grid)},
              {"shape", grid.shape},
              {"origin", grid.origin},
              {"spacing", grid.spacing},
              {"direction", grid.direction},
              {"bounds", {box.min[0], box.max[0], box.min[1], box.max[1], box.min[2], box.max[2]}},
              {"unit", summary.unit},
              {"dimensions", summary.dimensions},
              {"arrays", arrays},
              {"messages", as_json(messages)}});
}

void print_summary(const FileSummary& summary) {
  const Grid& grid = summary.grid;
  fmt::print("grid:    {} points, {}\n", fmt::join(grid.shape, " x "), kind_of(grid));
  fmt::print("origin:  {:.9g}\n", fmt::join(grid.origin, ", "));
  fmt::print("spacing: {}, {}, {}\n", describe_spacing(grid, 0), describe_spacing(grid, 1),
             describe_spacing(grid, 2));
  if (const Matrix& m = grid.direction; m != identity_matrix) {
    fmt::print("turned:  {:g}; {:g}; {:g}\n", fmt::join(m[0], " "), fmt::join(m[1], " "),
               fmt::join(m[2], " "));
  }
  fmt::print("bounds:  {}\n", describe_bounds(grid.bounds()));
  if (!summary.unit.empty()) fmt::print("unit:    {}\n", printable(summary.unit));
  std::vector<std::string> dimensions;
  for (const auto& [name, size] : summary.dimensions) {
    dimensions.push_back(fmt::format("{} ({})", printable(name), size));
  }
  if (!dimensions.empty()) fmt::print("select:  {}\n", fmt::join(dimensions, ", "));
  fmt::print("arrays:\n");
  for (const ArraySummary& array : summary.arrays) fmt::print("  {}\n", describe_array(array));
}

}  // namespace clabi::tools
