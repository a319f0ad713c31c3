#include "streamlines/seeding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"

namespace clabi::tools {
namespace {

/// In cells, for about 45 lines across a square picture.
double spacing_for_picture(const Grid& grid, const Box& region) {
  const Box whole = grid.bounds();
  double cells = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] > 1) cells *= static_cast<double>(grid.shape[axis] - 1);
    const double extent = whole.max[axis] - whole.min[axis];
    if (extent > 0) cells *= (region.max[axis] - region.min[axis]) / extent;
  }
  const double spacing = std::max(std::sqrt(cells) / 45, 0.001);
  const double last_digit = std::pow(10.0, std::floor(std::log10(spacing)) - 1);
  return std::round(spacing / last_digit) * last_digit;
}

Seeding default_seeding(const Arguments& a, const Grid& grid, Console& console) {
  const bool shows_lines = !a.picture.empty() && !a.tracing.ends_only;
  const Box region = region_of(grid, a.tracing);
  if (shows_lines && std::ranges::count(grid.shape, 1U) == 1 && !a.explain) {
    const double spacing = spacing_for_picture(grid, region);
    console.note(fmt::format(
        "the lines are evenly spaced, {:g} cells apart; --evenly-spaced or --seed chooses others",
        spacing));
    return {{}, spacing};
  }
  // More lines would hide each other.
  const std::size_t count = shows_lines ? 100 : 1000;
  console.note(
      fmt::format("the seeds are {} random points; --seed and --seed-grid choose others", count));
  return {random_seeds(a.tracing.bounds ? one_cell(region) : grid, count), {}};
}

}  // namespace

Seeding choose_seeding(const Arguments& a, const Grid& grid, Console& console) {
  Seeding seeding{{}, a.seeds.spacing};
  if (a.seeds.sources.empty() && !seeding.spacing) seeding = default_seeding(a, grid, console);
  for (const SeedSource& source : a.seeds.sources) {
    std::vector<Point> more = source(grid);
    if (seeding.seeds.empty()) {
      seeding.seeds = std::move(more);
    } else {
      seeding.seeds.insert(seeding.seeds.end(), more.begin(), more.end());
    }
  }
  if (a.explain && *a.explain >= seeding.seeds.size()) {
    throw InputError(fmt::format("--explain is {}, but the seeds are numbered 0 to {}", *a.explain,
                                 seeding.seeds.size() - 1));
  }
  return seeding;
}

Box region_of(const Grid& grid, const TraceOptions& options) {
  const Box whole = grid.bounds();
  Box region = options.bounds.value_or(whole);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::max(region.min[axis], whole.min[axis]);
    region.max[axis] = std::min(region.max[axis], whole.max[axis]);
    if (region.min[axis] > region.max[axis]) return whole;
  }
  return region;
}

}  // namespace clabi::tools
