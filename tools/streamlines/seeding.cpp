#include "streamlines/seeding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "field/axes.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/lines/quantities.hpp"
#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/patches.hpp"
#include "field/speeds.hpp"
#include "field/storage.hpp"
#include "streamlines/flags/trace_flags.hpp"
#include "streamlines/report.hpp"
#include "support/message.hpp"
#include "trace/series/timetable.hpp"

namespace clabi::tools {
namespace {

bool is_surface(const VectorField& field) {
  if (detail::plane_of(field)) return true;
  if (field.mesh() != nullptr) return field.mesh()->dimension() == 2;
  // Many codes write a plane as one layer of cells.
  return std::ranges::count_if(field.grid().shape, [](std::size_t n) { return n > 2; }) == 2;
}

/// How many cells of the mean size would cover the region's part of a surface.
double cells_within(const VectorField& field, const Box& region) {
  if (!detail::fills_its_grid(field)) {
    const std::optional<Plane> plane = detail::plane_of(field);
    const double width = detail::Patches(field, plane).mean_cell_width();
    const detail::Patches inside(field, plane, region);
    // A surface's cells may reach far past the region, but its box still bounds the picture.
    const auto [x, y, z] = detail::one_cell(region).spacing;
    const double area = std::min(inside.measure(), 2 * (x * y + y * z + z * x));
    return area > 0 ? area / (width * width) : 45 * 45;
  }
  const Grid& grid = field.grid();
  const Box whole = grid.bounds();
  double cells = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (grid.shape[axis] > 1) cells *= static_cast<double>(grid.shape[axis] - 1);
    const double extent = whole.max[axis] - whole.min[axis];
    if (extent > 0) cells *= (region.max[axis] - region.min[axis]) / extent;
  }
  return cells;
}

/// The spacing in cells that gives about 45 lines across a square picture.
double spacing_for_picture(const VectorField& field, const Box& region) {
  const double spacing = std::max(std::sqrt(cells_within(field, region)) / 45, 0.001);
  const double last_digit = std::pow(10.0, std::floor(std::log10(spacing)) - 1);
  return std::round(spacing / last_digit) * last_digit;
}

/// Where `p` lies among the field's vectors, as an index that need not be whole.
Point sample_index(const VectorField& field, const Point& p) {
  const Grid& grid = field.grid();
  Point index{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double distance = 0;
    for (std::size_t c = 0; c < 3; ++c)
      distance += grid.direction[c][axis] * (p[c] - grid.origin[c]);
    index[axis] = detail::index_at(grid, axis, distance);
    if (field.centering() == Centering::cells) index[axis] -= 0.5;
  }
  return index;
}

std::size_t floored_within(double index, std::size_t last) {
  return std::min(static_cast<std::size_t>(std::max(index, 0.0)), last);
}

double nearest_speed(const VectorField& field, const Point& index) {
  const auto shape = field.shape();
  const auto nearest = [&](std::size_t axis) {
    return floored_within(index[axis] + 0.5, shape[axis] - 1);
  };
  const auto [u, v, w] = field.at(nearest(0), nearest(1), nearest(2));
  return std::hypot(u, v, w);
}

/// Whether any of the vectors that the tracer interpolates at this index is invalid.
bool is_masked(const VectorField& field, const Point& index,
               const std::array<Periodic, 3>& periodic) {
  const auto shape = field.shape();
  detail::Region corners;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    corners.count[axis] = std::min<std::size_t>(shape[axis], 2);
    corners.first[axis] = floored_within(index[axis], shape[axis] - corners.count[axis]);
    // Past the outer centres of cell data, a periodic axis takes vectors from its far end too.
    const auto last = static_cast<double>(shape[axis] - 1);
    if (periodic[axis] == Periodic::no || (index[axis] >= 0 && index[axis] <= last)) continue;
    auto others = periodic;
    others[axis] = Periodic::no;
    Point across = index;
    across[axis] = index[axis] < 0 ? last : 0;
    if (is_masked(field, across, others)) return true;
  }
  return detail::speeds_in(field, corners).has_invalid;
}

/// Draws seeds all over the field's part within `bounds`, and so in its plane if it is a slice.
std::vector<Point> seeds_within(const VectorField& field, const std::optional<Box>& bounds,
                                std::size_t count, std::uint64_t key = 0) {
  // These are in the grid's own coordinates, in which its vectors are looked up.
  if (detail::is_polar(field.coordinates())) return random_seeds(field.grid(), count, key);
  if (field.mesh() == nullptr && !detail::fills_its_grid(field)) {
    std::vector<Point> seeds = detail::seeds_in_slice(field, count, bounds, key);
    if (!seeds.empty()) return seeds;
  }
  if (field.mesh() == nullptr && !bounds) return random_seeds(field.grid(), count, key);
  return random_seeds(detail::one_cell(bounds.value_or(field.bounds())), count, key);
}

/// Draws up to `count` random seeds that are not masked and are faster than `min_speed`. Many
/// fields are mostly still or masked.
std::vector<Point> seeds_in_flow(const VectorField& field, const std::optional<Box>& bounds,
                                 std::size_t count, double min_speed,
                                 const std::array<Periodic, 3>& periodic) {
  if (field.mesh() != nullptr) return detail::seeds_in_cells(field, count, bounds, min_speed);
  // A large field may be in its file, where each look is a read. The seeds must not depend on
  // whether it is, so its size decides.
  const auto [nx, ny, nz] = field.shape();
  const std::uint64_t most_draws = nx * ny * nz > 1U << 27U ? 10 : 200;
  std::vector<Point> seeds;
  for (std::uint64_t key = 0; key < most_draws; ++key) {
    for (const Point& seed : seeds_within(field, bounds, count, key)) {
      const Point index = sample_index(field, seed);
      if (nearest_speed(field, index) > min_speed && !is_masked(field, index, periodic))
        seeds.push_back(seed);
      if (seeds.size() == count) return seeds;
    }
  }
  return seeds;
}

Seeding default_seeding(const Arguments& a, const VectorField& field, Console& console) {
  const bool shows_lines = !a.picture.empty() && !a.tracing.ends_only;
  const Box region = region_of(field, a.tracing);
  if (shows_lines && !a.explain && !a.time.is_unsteady() && !a.tracing.section &&
      !detail::is_polar(field.coordinates()) && is_surface(field)) {
    const double spacing = spacing_for_picture(field, region);
    console.tell(detail::note(
        "default_seeds", "the lines are evenly spaced, {:g} cells apart; {} or {} chooses others",
        spacing, Option{"evenly_spaced"}, Option{"seed"}));
    return {{}, spacing};
  }
  // More lines would hide each other.
  const bool repeats = a.tracing.streaklines || a.tracing.release_every;
  const std::size_t count = std::size_t{shows_lines ? 100U : 1000U} / (repeats ? 10 : 1);
  const std::optional<Box> room = a.tracing.bounds ? std::optional(region) : std::nullopt;
  std::vector<Point> seeds =
      seeds_in_flow(field, room, count, a.tracing.min_speed, a.tracing.periodic);
  const bool has_flow = !seeds.empty();
  if (seeds.empty()) seeds = seeds_in_flow(field, room, count, -1, a.tracing.periodic);
  if (seeds.empty()) seeds = seeds_within(field, room, count);
  if (detail::is_polar(field.coordinates())) {
    for (Point& seed : seeds) seed = detail::to_cartesian(field.coordinates(), seed);
  }
  console.tell(detail::note("default_seeds", "the seeds are {}{}; {} and {} choose others",
                            counted(seeds.size(), "random point"),
                            has_flow ? " where there is flow" : "", Option{"seed"},
                            Option{"seed_grid"}));
  return {seeds, {}};
}

/// Seeds from a source with no times of its own start at `start`.
void append_seeds(detail::SeedList& all, detail::SeedList more, double start) {
  if (!more.times.empty()) all.times.resize(all.points.size(), start);
  if (!all.times.empty()) more.times.resize(more.points.size(), start);
  all.times.insert(all.times.end(), more.times.begin(), more.times.end());
  if (all.points.empty()) {
    all.points = std::move(more.points);
  } else {
    all.points.insert(all.points.end(), more.points.begin(), more.points.end());
  }
}

double start_time_of(const TraceOptions& options, const VectorField& field) {
  const auto& series = detail::FieldAccess::series(field);
  if (!series) return 0;
  const std::vector<double>& times = series->axis().times;
  return options.start_time.value_or(options.direction == Direction::backward ? times.back()
                                                                              : times.front());
}

/// Gives every release its own seed and time, and writes that time with the lines.
void settle_releases(Arguments& a, const VectorField& field, std::vector<Point>& seeds) {
  if (auto all = detail::repeat_releases(seeds, a.tracing, field)) {
    seeds = std::move(all->seeds);
    a.tracing = std::move(all->options);
  }
  if (a.tracing.release_times.empty()) return;
  add_attribute(a.tracing, detail::release_time_name);
  std::vector<std::string>& written = a.writing.attributes.value();
  if (std::ranges::count(written, detail::release_time_name) == 0)
    written.emplace_back(detail::release_time_name);
}

Seeding ftle_seeding(Arguments& a, const VectorField& field) {
  const auto job =
      std::make_shared<detail::FtleJob>(field, lattice_counts(a.time.ftle, field), a.tracing);
  a.tracing = job->options();
  const detail::HostArray<Point> points = detail::points_of(job->lattice());
  return {{points.span().begin(), points.span().end()}, {}, job};
}

}  // namespace

Box region_of(const VectorField& field, const TraceOptions& options) {
  const Box whole = field.bounds();
  Box region = options.bounds.value_or(whole);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::max(region.min[axis], whole.min[axis]);
    region.max[axis] = std::min(region.max[axis], whole.max[axis]);
    if (region.min[axis] > region.max[axis]) return whole;
  }
  return region;
}

Seeding choose_seeding(Arguments& a, const VectorField& field, Console& console) {
  a.time.complete(a.tracing, field);
  if (!a.time.ftle.empty()) return ftle_seeding(a, field);
  Seeding seeding{{}, a.seeds.spacing};
  if (a.seeds.sources.empty() && !seeding.spacing) seeding = default_seeding(a, field, console);
  detail::SeedList all{std::move(seeding.seeds)};
  for (const SeedSource& source : a.seeds.sources) {
    append_seeds(all, source(field, {.on_message = a.reading.on_message}),
                 start_time_of(a.tracing, field));
  }
  seeding.seeds = std::move(all.points);
  if (!all.times.empty()) a.tracing.start_time.reset();
  a.tracing.release_times = std::move(all.times);
  settle_releases(a, field, seeding.seeds);
  if (a.explain && *a.explain >= seeding.seeds.size()) {
    throw InputError(fmt::format("--explain is {}, but the seeds are numbered 0 to {}", *a.explain,
                                 seeding.seeds.size() - 1));
  }
  return seeding;
}

}  // namespace clabi::tools
