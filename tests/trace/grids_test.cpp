// Units, frames and kinds of grid.

#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

TEST_CASE("the size of the vectors does not matter") {
  const detail::Schedule schedule = each_schedule();
  for (const double size : {1e30, 1e-30, 1e-120}) {
    const Flow flow = [&](const Point& p) {
      return Point{size * (16 - p[1]), size * (p[0] - 16), 0};
    };
    Tracer tracer = tracer_for({cube, flow}, schedule);
    for (const TraceOptions& options : {TraceOptions{.max_length = 30, .min_speed = 9 * size},
                                        TraceOptions{.time_step = 0.05 / size, .max_length = 30}}) {
      const Line line = trace_one(tracer, on_circle, forward(options));
      CHECK(distance(line.points.back(), {16 + 10 * std::cos(3.0), 16 + 10 * std::sin(3.0), 16}) <
            1e-3);
    }
  }
}

TEST_CASE("the place and size of the grid do not matter") {
  const detail::Schedule schedule = each_schedule();
  for (const auto& [origin, spacing] : {std::pair{5e6, 0.1}, {0.0, 3e-60}, {-1e62, 7e60}}) {
    const Grid grid{.shape = cube.shape,
                    .origin = {origin, origin, origin},
                    .spacing = {spacing, spacing, spacing}};
    Tracer tracer = tracer_for({grid, rotation(grid.position(centre))}, schedule);
    const Line line =
        trace_one(tracer, grid.position(on_circle), forward({.max_length = 60 * spacing}));
    CHECK(radius_error(line.points, grid.position(centre), 10 * spacing) < 1e-3 * spacing);
    CHECK(length_of(line.points) / spacing == Approx(60).epsilon(1e-3));
  }
}

TEST_CASE("steps are in cells, whatever the cells' shape") {
  const Grid grid{.shape = cube.shape, .spacing = {1000, 1000, 1}};
  Tracer tracer = tracer_for({grid, constant({1, 0, 0.01})}, each_schedule());
  const Line line = trace_one(tracer, {16000, 16000, 16}, forward({.step = 0.5}));
  CHECK(distance(line.points.back(), {17600, 16000, 32}) < 0.01);
  CHECK(line.points.size() == 1 + std::ceil(std::hypot(1.6, 16) / 0.5));
}

TEST_CASE("a plane grid takes its seeds onto the plane, and keeps its lines there") {
  const detail::Schedule schedule = each_schedule();
  for (std::size_t across = 0; across < 3; ++across) {
    const std::size_t u = (across + 1) % 3;
    const std::size_t v = (across + 2) % 3;
    Grid grid = cube;
    grid.shape[across] = 1;
    grid.spacing[across] = 0;
    grid.origin[across] = 7;
    const Flow flow = [&](const Point& p) {
      Point velocity{3, 3, 3};
      velocity[u] = 16 - p[v];
      velocity[v] = p[u] - 16;
      return velocity;
    };
    Point seed = centre;
    seed[u] = 26;
    seed[across] = 7.2;
    Tracer tracer = tracer_for({grid, flow}, schedule);
    const Point end = trace_one(tracer, seed, forward({.max_length = 20})).points.back();
    CHECK(distance({end[u], end[v], end[across]},
                   {16 + 10 * std::cos(2.0), 16 + 10 * std::sin(2.0), 7}) < 1e-3);
  }
}

TEST_CASE("cell data is traced out to the outer faces") {
  Tracer tracer = tracer_for({cube, rotation(), Centering::cells}, each_schedule());
  const Line circle = trace_one(tracer, {31.8, 16, 0.1}, forward({.max_length = 99}));
  CHECK(circle.summary.forward == Reason::max_length);
  CHECK(radius_error(circle.points, centre, 15.8) < 1e-3);
  CHECK(distance(trace_one(tracer, {32, 28, 5}, forward({})).points.back(), {28, 32, 5}) < 1e-4);
}

TEST_CASE("an axis may descend") {
  const Grid grid{.shape = cube.shape, .origin = {0, 32, 0}, .spacing = {1, -1, 1}};
  Tracer tracer = tracer_for({grid, rotation()}, each_schedule());
  const Line line = trace_one(tracer, on_circle, {.bounds = Box{{0, 10, 0}, {32, 24, 32}}});
  CHECK(distance(line.points.back(), {22, 24, 16}) < 1e-4);
  CHECK(distance(line.points.front(), {24, 10, 16}) < 1e-4);
}

TEST_CASE("a turned grid gives world positions") {
  const double c = std::sqrt(0.75);
  const Grid grid{.shape = cube.shape, .direction = {{{1, 0, 0}, {0, c, -0.5}, {0, 0.5, c}}}};
  const Point middle = grid.position(centre);
  Tracer tracer = tracer_for({grid, rotation(middle)}, each_schedule());
  const Point seed{middle[0] + 10, middle[1], middle[2]};
  const Point end = trace_one(tracer, seed, forward({.max_length = 20})).points.back();
  CHECK(distance(end, {middle[0] + 10 * std::cos(2.0), middle[1] + 10 * std::sin(2.0), middle[2]}) <
        1e-3);
  check_refusal(
      [&] {
        trace_one(tracer, seed, {.bounds = Box{{0, 0, 0}, {32, 9, 99}}});
      },
      {"bounds cut the grid in y"});
}
