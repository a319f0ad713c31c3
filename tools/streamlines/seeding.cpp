#include "streamlines/seeding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "field/axes.hpp"
#include "streamlines/report.hpp"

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

double nearest_speed(const VectorField& field, const Point& p) {
  const Grid& grid = field.grid();
  const double shift = field.centering() == Centering::points ? 0.5 : 0;
  std::array<std::size_t, 3> nearest{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double distance = 0;
    for (std::size_t c = 0; c < 3; ++c)
      distance += grid.direction[c][axis] * (p[c] - grid.origin[c]);
    const double index = std::max(detail::index_at(grid, axis, distance) + shift, 0.0);
    nearest[axis] = std::min(static_cast<std::size_t>(index), field.shape()[axis] - 1);
  }
  const auto [u, v, w] = field.at(nearest[0], nearest[1], nearest[2]);
  return std::hypot(u, v, w);
}

/// Up to `count` of them. Many fields are mostly still or masked.
std::vector<Point> seeds_in_flow(const VectorField& field, const Grid& room, std::size_t count,
                                 double min_speed) {
  // A large field may be in its file, where each look is a read. The seeds must not depend on
  // whether it is, so its size decides.
  const auto [nx, ny, nz] = field.shape();
  const std::uint64_t most_draws = nx * ny * nz > 1U << 27U ? 10 : 200;
  std::vector<Point> seeds;
  for (std::uint64_t key = 0; key < most_draws; ++key) {
    for (const Point& seed : random_seeds(room, count, key)) {
      const double speed = nearest_speed(field, seed);
      if (std::isfinite(speed) && speed > min_speed) seeds.push_back(seed);
      if (seeds.size() == count) return seeds;
    }
  }
  return seeds;
}

Seeding default_seeding(const Arguments& a, const VectorField& field, Console& console) {
  const Grid& grid = field.grid();
  const bool shows_lines = !a.picture.empty() && !a.tracing.ends_only;
  const Box region = region_of(grid, a.tracing);
  // Many codes write a plane as one layer of cells.
  const bool is_plane = std::ranges::count_if(grid.shape, [](std::size_t n) { return n > 2; }) == 2;
  if (shows_lines && is_plane && !a.explain) {
    const double spacing = spacing_for_picture(grid, region);
    console.note(fmt::format(
        "the lines are evenly spaced, {:g} cells apart; --evenly-spaced or --seed chooses others",
        spacing));
    return {{}, spacing};
  }
  // More lines would hide each other.
  const std::size_t count = shows_lines ? 100 : 1000;
  const Grid room = a.tracing.bounds ? one_cell(region) : grid;
  std::vector<Point> seeds = seeds_in_flow(field, room, count, a.tracing.min_speed);
  const bool has_flow = !seeds.empty();
  if (!has_flow) seeds = random_seeds(room, count);
  console.note(fmt::format("the seeds are {}{}; --seed and --seed-grid choose others",
                           counted(seeds.size(), "random point"),
                           has_flow ? " where there is flow" : ""));
  return {seeds, {}};
}

}  // namespace

Seeding choose_seeding(const Arguments& a, const VectorField& field, Console& console) {
  Seeding seeding{{}, a.seeds.spacing};
  if (a.seeds.sources.empty() && !seeding.spacing) seeding = default_seeding(a, field, console);
  for (const SeedSource& source : a.seeds.sources) {
    std::vector<Point> more = source(field.grid());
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
