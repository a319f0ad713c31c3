#include "trace/overview.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clabi/trace/evenly.hpp"
#include "clabi/trace/overview.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/flow_seeds.hpp"
#include "field/seeds/patches.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/diagnosis/wording.hpp"
#include "trace/job.hpp"
#include "trace/tracer_access.hpp"
#include "trace/validate.hpp"

namespace clabi {
namespace detail {
namespace {

bool is_one_sheet(const VectorField& field) {
  if (plane_of(field)) return true;
  if (field.mesh() != nullptr) return field.mesh()->dimension() == 2;
  // Many codes write a plane as one layer of cells.
  return std::ranges::count_if(field.grid().shape, [](std::size_t n) { return n > 2; }) == 2;
}

/// How many cells of the mean size would cover the region's part of a surface.
double cells_within(const VectorField& field, const Box& region) {
  if (!fills_its_grid(field)) {
    const std::optional<Plane> plane = plane_of(field);
    const double width = Patches(field, plane).mean_cell_width();
    const Patches inside(field, plane, region);
    // A surface's cells may reach far past the region, but its box still bounds the picture.
    const auto [x, y, z] = one_cell(region).spacing;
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

/// A value that was chosen is told with two digits, so that giving those repeats the lines.
double with_two_digits(double value) {
  const double exponent = std::floor(std::log10(value)) - 1;
  const double power = std::pow(10.0, std::abs(exponent));
  return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

/// Gives about 45 lines across a square picture.
DefaultSeeds evenly_spaced_lines(const VectorField& field, const Box& region) {
  const double spacing =
      with_two_digits(std::max(std::sqrt(cells_within(field, region)) / 45, 0.001));
  return {.spacing = spacing,
          .note = note("default_seeds",
                       "the lines are evenly spaced, {:g} cells apart; {} or {} chooses others",
                       spacing, Option{"evenly_spaced"}, Option{"seed"})};
}

bool says_where_lines_end(const TraceOptions& options) {
  return options.max_length || options.max_steps || options.max_time || options.min_speed > 0 ||
         options.stop_at_loops || !options.stop_at.empty();
}

double diagonal_of(const VectorField& field, const TraceOptions& options) {
  Point extent = one_cell(bounds_within(field, options.bounds)).spacing;
  // Levels have a unit of their own.
  if (field.coordinates() == Coordinates::lonlat) extent[2] = 0;
  return std::hypot(extent[0], extent[1], extent[2]);
}

DefaultSeeds random_points(const FlowSeeds& seeds, const char* where) {
  return {.points = seeds.points,
          .note = note("default_seeds", "the seeds are {}{}; {} chooses others",
                       counted(seeds.points.size(), "random point"), seeds.speed > 0 ? where : "",
                       Option{"seed"})};
}

/// Lines that pass through a field are about a diagonal long, and are best seen whole. Those that
/// go round and round in it make a tangle. For them, this gives the time that leaves a clear
/// picture. Slow lines then lose the most.
std::optional<double> time_against_tangle(const Streamlines& lines, double diagonal) {
  const double all_diagonals = static_cast<double>(lines.size()) * diagonal;
  const std::span<const float> times = lines.attribute("time").values;
  const std::span<const float> arcs = lines.attribute("arc_length").values;
  std::vector<std::pair<float, double>> steps;
  double length = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t i = lines.offsets()[line] + 1; i < lines.offsets()[line + 1]; ++i) {
      steps.emplace_back(std::max(std::abs(times[i]), std::abs(times[i - 1])),
                         std::abs(arcs[i] - arcs[i - 1]));
      length += steps.back().second;
    }
  }
  if (!(length > 1.5 * all_diagonals)) return std::nullopt;
  std::ranges::sort(steps);
  for (; length > 0.6 * all_diagonals && steps.size() > 1; steps.pop_back())
    length -= steps.back().second;
  const float time = steps.back().first;
  return std::isnormal(time) ? std::optional(with_two_digits(time)) : std::nullopt;
}

}  // namespace

DefaultSeeds default_seeds(const VectorField& field, const TraceOptions& options,
                           SeedPurpose purpose) {
  validate(options);
  const Box region = bounds_within(field, options.bounds);
  SeedRoom room{options.bounds ? std::optional(region) : std::nullopt, options.min_speed};
  for (std::size_t axis = 0; axis < 3; ++axis)
    room.is_periodic[axis] = options.periodic[axis] != Periodic::no;
  const bool shows_lines = purpose != SeedPurpose::file && !options.ends_only;
  // More lines would hide each other.
  const bool repeats = options.streaklines || options.release_every;
  const std::size_t count = std::size_t{shows_lines ? 100U : 1000U} / (repeats ? 10 : 1);
  const bool is_unsteady = purpose == SeedPurpose::pathlines || FieldAccess::series(field);
  const bool shows_streamlines = shows_lines && !is_unsteady && !options.section;
  const bool is_sheet = shows_streamlines && is_one_sheet(field);
  if (is_sheet && purpose == SeedPurpose::picture && !is_polar(field.coordinates()))
    return evenly_spaced_lines(field, region);
  // Lines in a sheet never hide each other.
  if (!shows_streamlines || is_sheet)
    return random_points(seeds_in_flow(field, room, count), " where there is flow");

  const FlowSeeds fast = seeds_in_fast_flow(field, room, count);
  DefaultSeeds chosen = random_points(fast, ", mostly where the flow is fast");
  // A line that strays into noise, which is far slower, hardly moves in this time.
  const double time = 5 * diagonal_of(field, options) / (fast.speed * pace_of(field));
  if (purpose == SeedPurpose::picture && !says_where_lines_end(options) && time > 1e-290 &&
      time < 1e290)
    chosen.max_time = with_two_digits(time);
  return chosen;
}

Streamlines trace_defaults(Tracer& tracer, const DefaultSeeds& seeds, TraceOptions options) {
  if (seeds.spacing) return trace_evenly(tracer, *seeds.spacing, {}, options);
  if (!seeds.max_time) return tracer.trace(seeds.points, options);
  options.max_time = seeds.max_time;
  // The trial keeps the other attributes, so that it needs no kernel of its own.
  TraceOptions trial = without_hooks(options);
  trial.is_cancelled = options.is_cancelled;
  for (const char* name : {"time", "arc_length"})
    if (std::ranges::count(trial.attributes, name) == 0) trial.attributes.emplace_back(name);
  const double diagonal = diagonal_of(TracerAccess::team(tracer).leader().field(), options);
  const auto sooner = time_against_tangle(tracer.trace(seeds.points, trial), diagonal);
  if (sooner) options.max_time = sooner;
  tell(options, note("default_max_time", "lines end after a time of {:g}{}; {} or {} replaces that",
                     *options.max_time, sooner ? ", before they tangle" : " at most",
                     Option{"max_time"}, Option{"max_length"}));
  return tracer.trace(seeds.points, options);
}

}  // namespace detail

Streamlines trace_overview(Tracer& tracer, const TraceOptions& options) {
  const detail::DefaultSeeds seeds = detail::default_seeds(
      detail::TracerAccess::team(tracer).leader().field(), options, detail::SeedPurpose::picture);
  detail::tell(options, seeds.note);
  return detail::trace_defaults(tracer, seeds, options);
}

}  // namespace clabi
