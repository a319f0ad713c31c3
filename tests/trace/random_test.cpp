// What holds for any field and any options. Under Oclgrind these also check every access.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using detail::Schedule;

namespace {

/// The choices that each need a kernel of their own.
struct Kind {
  Integrator integrator = Integrator::rk4;
  enum Steps { fixed, adaptive, long_adaptive, timed } steps = fixed;
  enum Cells { cubes, boxes, uneven } cells = cubes;
  bool masked = false, periodic = false, loops = false, measured = false, ends_only = false;
};

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * 0x1p-32 * static_cast<double>(engine_());
  }
  double magnitude(double low, double high) { return std::pow(10, between(low, high)); }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  Kind kind() {
    return {Integrator(below(4)),
            Kind::Steps(below(4)),
            Kind::Cells(below(3)),
            one_in(2),
            one_in(2),
            one_in(2),
            one_in(2),
            one_in(3)};
  }

  Grid grid(const Kind& kind) {
    Grid grid;
    const double size = magnitude(-20, 20);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      grid.shape[axis] = (axis == 2 ? 1 : 3) + below(5);
      grid.origin[axis] = size * between(-1e3, 1e3);
      grid.spacing[axis] =
          (one_in(4) ? -size : size) * (kind.cells == Kind::cubes ? 1 : magnitude(-1, 1));
      for (double x = 0;
           kind.cells == Kind::uneven && grid.coordinates[axis].size() < grid.shape[axis];) {
        grid.coordinates[axis].push_back(x);
        x += grid.spacing[axis] * magnitude(-1, 1);
      }
    }
    return grid;
  }

  /// Noise about a drift, with zeros and values of very different sizes.
  VectorField field(const Kind& kind, double speed) {
    const Point drift{between(-1, 1), between(-1, 1), between(-1, 1)};
    const double noise = magnitude(-1, 0.5);
    bool is_first = true;
    const Flow flow = [&](const Point&) {
      if (kind.masked && (std::exchange(is_first, false) || one_in(40)))
        return Point{NAN, INFINITY, 0};
      Point v = drift;
      const double size = one_in(12) ? 0 : one_in(12) ? magnitude(-30, 0) : 1;
      for (double& component : v) component = (component + between(-noise, noise)) * size * speed;
      return v;
    };
    return {grid(kind), flow, one_in(3) ? Centering::cells : Centering::points};
  }

  TraceOptions options(const Kind& kind, double cell_time) {
    TraceOptions options{.direction = Direction(below(3)),
                         .integrator = kind.integrator,
                         .max_steps = below(50),
                         .stop_at_loops = kind.loops,
                         .ends_only = kind.ends_only};
    if (kind.steps == Kind::fixed) options.step = magnitude(-2, 0.7);
    if (kind.steps == Kind::timed) options.time_step = cell_time * magnitude(-2, 0.5);
    if (kind.steps == Kind::adaptive || kind.steps == Kind::long_adaptive)
      options.tolerance = magnitude(-9, 0);
    if (kind.steps == Kind::long_adaptive) options.max_step = between(1.5, 20);
    if (kind.periodic)
      options.periodic = {Periodic(1 + below(3)), Periodic(below(4)), Periodic(below(4))};
    if (kind.measured) options.attributes = {"time", "arc_length", "speed", "vorticity"};
    return options;
  }

  /// Inside, outside, and on faces, edges and corners.
  std::vector<Point> seeds(const Grid& grid, std::size_t count) {
    std::vector<Point> all(count);
    for (Point& p : all) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        p[axis] = between(-0.1, static_cast<double>(grid.shape[axis]) - 0.9);
        if (one_in(4)) p[axis] = std::round(p[axis]);
      }
      p = grid.position(p);
    }
    return all;
  }

 private:
  std::mt19937 engine_;
};

/// CLABI_RANDOM_KERNELS asks for that many more, chosen at random.
std::vector<Kind> kinds() {
  std::vector<Kind> all{
      {},
      {.steps = Kind::adaptive},
      {Integrator::rk45, Kind::adaptive, Kind::uneven, true, true, true, true},
      {Integrator::rk2, Kind::timed, Kind::uneven, true, true, false, true, true}};
  const char* more = std::getenv("CLABI_RANDOM_KERNELS");
  Dice dice(1);
  for (int i = more != nullptr ? std::stoi(more) : 0; i > 0; --i) all.push_back(dice.kind());
  return all;
}

void check_line(const Line& line, const Box& box, const TraceOptions& options) {
  const auto [seed_place, steps, ahead, behind] = line.summary;
  CHECK((ahead == Reason::not_traced) == (options.direction == Direction::backward));
  CHECK((behind == Reason::not_traced) == (options.direction == Direction::forward));
  CHECK(std::max(ahead, behind) <=
        (options.stop_at_loops ? Reason::closed_loop : Reason::stagnant));
  CHECK(steps <= *options.max_steps * (options.direction == Direction::both ? 2 : 1));
  const bool is_outside = ahead == Reason::seed_outside || behind == Reason::seed_outside;
  CHECK(line.points.size() ==
        (is_outside ? 0 : 1 + (options.ends_only ? std::min(steps, 1U) : steps)));
  const auto is_in_box = [&](const Point& p) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double size = box.max[axis] - box.min[axis];
      const double slack = size * (options.periodic[axis] == Periodic::no ? 1e-5 : 1e9) +
                           1e-12 * std::abs(box.max[axis]);
      if (!(p[axis] >= box.min[axis] - slack && p[axis] <= box.max[axis] + slack)) return false;
    }
    return true;
  };
  CHECK(std::ranges::all_of(line.points, is_in_box));
}

}  // namespace

TEST_CASE("any line ends, stays in its box, is finite, and repeats however the work is cut") {
  const Schedule schedule = each_schedule();
  Schedule cut = schedule;
  cut.line_steps = Schedule::tile;
  cut.launch_steps = 70 * Schedule::tile;
  cut.sorted_seeds = 1;
  const bool is_slow = runs_on("Oclgrind") || runs_on("rusticl");
  unsigned trial = 0;
  for (const Kind& kind : kinds()) {
    for (int round = 0; round < (is_slow ? 1 : 6); ++round) {
      ++trial;
      CAPTURE(trial);
      Dice dice(trial);
      const double speed = dice.magnitude(-10, 10);
      const VectorField field = dice.field(kind, speed);
      const Grid& grid = field.grid();
      const TraceOptions options = dice.options(kind, std::abs(grid.spacing[0]) / speed);
      const std::vector<Point> seeds = dice.seeds(grid, runs_on("Oclgrind") ? 40 : 200);
      const Streamlines lines = tracer_for(field, cut).trace(seeds, options);
      for (std::size_t i = 0; i < seeds.size(); ++i)
        check_line(line_of(lines, i), grid.bounds(), options);
      for (const Attribute& attribute : lines.attributes())
        CHECK(
            std::ranges::none_of(attribute.values, [](float value) { return std::isnan(value); }));
      if (!is_slow) CHECK(identical(tracer_for(field, schedule).trace(seeds, options), lines));
    }
  }
}

TEST_CASE("moving, scaling or mirroring a field does the same to its lines") {
  const Schedule schedule = each_schedule();
  const Grid plain{.shape = {17, 17, 17}};
  const std::vector<Point> seeds = random_seeds(plain, 10);
  const Streamlines expected = tracer_for({plain, swirl}, schedule).trace(seeds, {.max_length = 6});
  for (unsigned trial = 0; trial < 4; ++trial) {
    CAPTURE(trial);
    Dice dice(trial);
    const double size = dice.magnitude(-30, 30);
    const double speed = dice.magnitude(-30, 30);
    Grid grid = plain;
    for (double& origin : grid.origin) origin = size * dice.between(-1e7, 1e7);
    for (double& spacing : grid.spacing) spacing = dice.one_in(2) ? -size : size;
    const Flow flow = [&](Point p) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        p[axis] = (p[axis] - grid.origin[axis]) / grid.spacing[axis];
      Point v = swirl(p);
      for (std::size_t axis = 0; axis < 3; ++axis)
        v[axis] *= std::copysign(speed, grid.spacing[axis]);
      return v;
    };
    std::vector<Point> moved;
    for (const Point& seed : seeds) moved.push_back(grid.position(seed));
    const Streamlines lines =
        tracer_for({grid, flow}, schedule).trace(moved, {.max_length = 6 * size});
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      CHECK(distance(lines.world_line(i).back(), grid.position(expected.world_line(i).back())) <
            1e-4 * size);
      CHECK(distance(lines.world_line(i).front(), grid.position(expected.world_line(i).front())) <
            1e-4 * size);
    }
  }
}
