// Units, frames and kinds of grid.

#include <algorithm>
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
    std::vector<std::string> notes;
    const auto note = [&](const std::string& text) { notes.push_back(text); };
    const Point end =
        trace_one(tracer, seed, forward({.max_length = 20, .on_note = note})).points.back();
    REQUIRE(notes.size() == 1);
    CHECK(notes[0].find("third component") != std::string::npos);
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

TEST_CASE("a rectilinear grid gives the circle of a uniform one") {
  const detail::Schedule schedule = each_schedule();
  Grid descending = uneven_cube();
  std::ranges::reverse(descending.coordinates[1]);
  for (const auto& [grid, centering] :
       {std::pair{uneven_cube(), Centering::points}, {descending, Centering::cells}}) {
    Tracer tracer = tracer_for({grid, rotation(), centering}, schedule);
    for (const std::optional<double> step : {std::optional(0.1), std::optional<double>()}) {
      const Line line = trace_one(tracer, on_circle, forward({.step = step, .max_length = 60}));
      CHECK(radius_error(line.points, centre, 10) < 2e-3);
      CHECK(distance(line.points.back(), turned_by(6)) < 5e-3);
    }
    const Line boxed = trace_one(tracer, on_circle, {.bounds = Box{{0, 10, 0}, {32, 24, 32}}});
    CHECK(distance(boxed.points.back(), {22, 24, 16}) < 1e-3);
    CHECK(distance(boxed.points.front(), {24, 10, 16}) < 1e-3);
    const Line arc = trace_one(tracer, {30, 16 + std::sqrt(204.0), 0}, {});
    CHECK(distance(arc.points.back(), {28, 32, 0}) < 1e-3);
    CHECK(distance(arc.points.front(), {32, 28, 0}) < 1e-3);
  }
}

TEST_CASE("a periodic axis wraps the field and not the line") {
  const detail::Schedule schedule = each_schedule();
  // With the triangle wave for v, y comes back after each period, and the phase shows in between.
  const Flow flow = [](const Point& p) { return Point{1, std::abs(p[0] - 4) / 8 - 0.25, 0}; };
  const auto check = [&](const Grid& grid, Periodic form) {
    Tracer tracer = tracer_for({grid, flow}, schedule);
    std::string note;
    const TraceOptions options{.periodic = {form},
                               .on_note = [&](const std::string& text) { note = text; }};
    Line line = trace_one(tracer, {16, 2, 1}, options);
    CHECK(note.starts_with("x wraps around with period 8:"));
    return line;
  };
  const Grid uneven{.shape = {5, 5, 3}, .coordinates = {{{0, 1, 4, 6.5, 8}}}};
  for (const Line& line :
       {check({.shape = {9, 5, 3}}, Periodic::detect),
        check({.shape = {9, 5, 3}}, Periodic::repeated),
        check({.shape = {8, 5, 3}}, Periodic::detect),
        check({.shape = {8, 5, 3}}, Periodic::distinct), check(uneven, Periodic::detect)}) {
    CHECK(line.summary.forward == Reason::max_length);
    for (const Point& p : line.points) {
      const double x = p[0] - 8 * std::floor(p[0] / 8) - 4;
      CHECK(std::abs(p[1] - (2 + x * std::abs(x) / 16 - x / 4)) < 1e-3);
    }
  }
}

TEST_CASE("on a periodic axis only the bounds and the limits end a line") {
  Tracer tracer = tracer_for({{.shape = {9, 3, 3}}, constant({1, 0, 0})}, each_schedule());
  TraceOptions options{.max_length = 20, .periodic = {Periodic::detect}};
  CHECK(distance(trace_one(tracer, {1, 1, 1}, options).points.front(), {-19, 1, 1}) < 1e-4);
  options.bounds = Box{{-10.5, 0, 0}, {8, 2, 2}};
  const Line line = trace_one(tracer, {1, 1, 1}, options);
  CHECK(distance(line.points.front(), {-10.5, 1, 1}) < 1e-4);
  CHECK(distance(line.points.back(), {8, 1, 1}) < 1e-4);
}

TEST_CASE("where the layers are all alike, a period is an even number of cells") {
  for (const std::size_t points : {8U, 9U}) {
    Tracer tracer(device(), {{.shape = {points, 3, 3}}, constant({1, 0, 0})});
    std::string note;
    tracer.trace({}, {.periodic = {Periodic::detect},
                      .on_note = [&](const std::string& text) { note = text; }});
    CHECK(note.starts_with("x wraps around with period 8:"));
  }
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
      {"`bounds` cuts the grid in y"});
}
