#include <algorithm>
#include <cmath>
#include <numbers>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

const std::array<TraceOptions, 3> each_stepping{TraceOptions{.step = 0.25}, TraceOptions{},
                                                TraceOptions{.time_step = 0.04}};

}  // namespace

TEST_CASE("a line lands on the face that it leaves through") {
  const detail::Schedule schedule = each_schedule();
  Tracer straight = tracer_for({cube, constant({10, 0, 0})}, schedule);
  Tracer curved = tracer_for({cube, rotation()}, schedule);
  for (const TraceOptions& options : each_stepping) {
    const Line line = trace_one(straight, {0.3, 16, 16}, options);
    CHECK(distance(line.points.back(), {32, 16, 16}) < 1e-5);
    CHECK(distance(line.points.front(), {0, 16, 16}) < 1e-5);
    CHECK(line.summary.forward == Reason::left_domain);
    CHECK(line.summary.backward == Reason::left_domain);

    // The circle of radius 20 meets the faces 12 from their middles.
    const Line arc = trace_one(curved, {30, 16 + std::sqrt(204.0), 16}, options);
    CHECK(distance(arc.points.back(), {28, 32, 16}) < 1e-4);
    CHECK(distance(arc.points.front(), {32, 28, 16}) < 1e-4);
  }
}

TEST_CASE("no point is repeated where a step ends on the face") {
  Tracer tracer = tracer_for({cube, constant({1, 0, 0})}, each_schedule());
  CHECK(trace_one(tracer, {30, 3, 3}, forward({.step = 0.5})).points.size() == 5);
  CHECK(trace_one(tracer, {32, 3, 3}, forward({.step = 0.5})).points.size() == 1);
}

TEST_CASE("a line may run along a face or an edge") {
  Tracer tracer = tracer_for({cube, constant({1, 0, 0})}, each_schedule());
  for (const Point& seed : {Point{5, 0, 7}, Point{5, 32, 32}}) {
    CHECK(length_of(trace_one(tracer, seed, {}).points) == Approx(32).epsilon(1e-6));
  }
}

TEST_CASE("a line is as long as its limit") {
  const detail::Schedule schedule = each_schedule();
  Tracer tracer = tracer_for({cube, rotation()}, schedule);
  Tracer stretched =
      tracer_for({{.shape = {33, 129, 3}, .spacing = {1, 0.25, 16}}, rotation()}, schedule);
  for (TraceOptions options : each_stepping) {
    for (const double limit : {1.5, 7.03}) {
      options.max_length = limit;
      for (Tracer* each : {&tracer, &stretched}) {
        const Line line = trace_one(*each, on_circle, forward(options));
        CHECK(line.summary.forward == Reason::max_length);
        CHECK(length_of(line.points) == Approx(limit).epsilon(1e-3).scale(0));
        const Point end{16 + 10 * std::cos(limit / 10), 16 + 10 * std::sin(limit / 10), 16};
        CHECK(distance(line.points.back(), end) < 2e-4);
      }
    }
  }
  CHECK(trace_one(tracer, on_circle, forward({.step = 0.1, .max_length = 3})).points.size() == 31);
  CHECK(trace_one(tracer, on_circle, {.max_length = 0}).points.size() == 1);
}

TEST_CASE("by default a line may run two diagonals, unless its steps are limited") {
  Tracer tracer = tracer_for({cube, rotation()}, each_schedule());
  const Line usual = trace_one(tracer, on_circle, forward({}));
  CHECK(usual.summary.forward == Reason::max_length);
  CHECK(length_of(usual.points) >= 64 * std::sqrt(3.0));
  const Line counted = trace_one(tracer, on_circle, forward({.step = 1, .max_steps = 300}));
  CHECK(counted.summary.forward == Reason::max_steps);
  CHECK(counted.points.size() == 301);
}

TEST_CASE("seeds on every corner and face are inside, and others are not") {
  const Grid grid{.shape = {4, 8, 12}, .origin = {0.1, -0.7, 0.3}, .spacing = {0.1, 0.3, 0.7}};
  Tracer tracer = tracer_for({grid, constant({1, 2, 3})}, each_schedule());
  std::vector<Point> seeds;
  for (const double x : {0.1, 0.25, 0.4}) {
    for (const double y : {-0.7, 0.0, 1.4}) {
      for (const double z : {0.3, 4.0, 8.0}) seeds.push_back({x, y, z});
    }
  }
  const std::size_t inside = seeds.size();
  seeds.insert(seeds.end(), {{0.099, 0, 4}, {0.25, 1.41, 4}, {0.25, 0, 1e30}, {NAN, 0, 4}});
  const Streamlines lines = tracer.trace(seeds);
  REQUIRE(lines.size() == seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const Line line = line_of(lines, i);
    const Reason expected = i < inside ? Reason::left_domain : Reason::seed_outside;
    CHECK(line.summary.forward == expected);
    CHECK(line.summary.backward == expected);
    REQUIRE(line.points.empty() == (i >= inside));
    if (i < inside) CHECK(distance(line.points[line.summary.seed_place], seeds[i]) < 1e-6);
  }
}

TEST_CASE("a line ends at a sink") {
  const Flow sink = [](const Point& p) { return Point{16 - p[0], 16 - p[1], 16 - p[2]}; };
  Tracer tracer = tracer_for({cube, sink}, each_schedule());
  for (const TraceOptions& options : each_stepping) {
    const Line line = trace_one(tracer, {25.3, 11.1, 19.7}, forward(options));
    CHECK(line.summary.forward == Reason::stagnant);
    CHECK(distance(line.points.back(), centre) < options.step.value_or(0.01));
    CHECK(line.points.size() < (options.time_step ? 1000 : 200));
  }
}

TEST_CASE("in a field of zeros each line is its seed") {
  Tracer tracer = tracer_for({cube, constant({0, 0, 0})}, each_schedule());
  for (const TraceOptions& options : each_stepping) {
    const Line line = trace_one(tracer, on_circle, options);
    CHECK(line.points == std::vector{on_circle});
    CHECK(line.summary.forward == Reason::stagnant);
    CHECK(line.summary.backward == Reason::stagnant);
  }
}

TEST_CASE("a line ends near the centre of a spiral sink") {
  const Flow drain = [](const Point& p) {
    return Point{16 - p[1] + (16 - p[0]) / 5, p[0] - 16 + (16 - p[1]) / 5, 0};
  };
  Tracer tracer = tracer_for({cube, drain}, each_schedule());
  const Line line = trace_one(tracer, on_circle, forward({}));
  CHECK(line.summary.forward == Reason::stagnant);
  CHECK(distance(line.points.back(), centre) < 0.02);
  CHECK(line.points.size() < 400);
}

TEST_CASE("a line stops on a thin wall, and passes a layer that is only slow") {
  const detail::Schedule schedule = each_schedule();
  for (const double on_layer : {0.0, 1e-18, 1e-4}) {
    const Flow flow = [&](const Point& p) {
      const double speed = p[0] == 20 ? on_layer : 1;
      return Point{speed, speed / 4, 0};
    };
    Tracer tracer = tracer_for({cube, flow}, schedule);
    const std::vector<Point> seeds = line_seeds({17.1, 3, 5}, {19.9, 9, 6}, 10);
    const Streamlines lines = tracer.trace(seeds, forward({}));
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const bool is_wall = on_layer < 1e-6;
      const double x = is_wall ? 20 : 32;
      CHECK(lines.summaries()[i].forward == (is_wall ? Reason::stagnant : Reason::left_domain));
      CHECK(distance(lines.world_line(i).back(),
                     {x, seeds[i][1] + (x - seeds[i][0]) / 4, seeds[i][2]}) < 1e-4);
    }
  }
}

TEST_CASE("a line that starts on a slow layer leaves it both ways") {
  const Flow flow = [](const Point& p) { return Point{p[0] == 20 ? 1e-4 : 1, 0, 0}; };
  Tracer tracer = tracer_for({cube, flow}, each_schedule());
  CHECK(length_of(trace_one(tracer, {20, 5.5, 5.5}, {}).points) == Approx(32));
}

TEST_CASE("a line that lies in a face takes long steps") {
  const Flow toward_face = [](const Point& p) { return Point{1, p[1] < 16 ? 1e-8 : -1e-8, 0}; };
  Tracer tracer = tracer_for({cube, toward_face}, each_schedule());
  for (const double y : {15.0, 16.0, 17.0})
    CHECK(trace_one(tracer, {0, y, 5}, forward({})).points.size() < 70);
}

TEST_CASE("a closed loop goes round once") {
  Tracer tracer = tracer_for({cube, rotation()}, each_schedule());
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::both}) {
    const Line line =
        trace_one(tracer, on_circle, {.direction = direction, .step = 0.25, .stop_at_loops = true});
    CHECK(std::max(line.summary.forward, line.summary.backward) == Reason::closed_loop);
    CHECK(length_of(line.points) == Approx(20 * std::numbers::pi).epsilon(2e-4).scale(0));
    CHECK(distance(line.points.front(), line.points.back()) < 1e-3);
  }
}

TEST_CASE("a spiral is no loop, but the cycle that it settles on is") {
  const auto toward_circle = [](double pull) -> Flow {
    return [=](const Point& p) {
      const double out = pull * (10 - std::hypot(p[0] - 16, p[1] - 16));
      return Point{16 - p[1] + out * (p[0] - 16), p[0] - 16 + out * (p[1] - 16), 0};
    };
  };
  const detail::Schedule schedule = each_schedule();
  const TraceOptions options = forward({.step = 0.25, .max_length = 400, .stop_at_loops = true});
  Tracer slow = tracer_for({cube, toward_circle(0.002)}, schedule);
  CHECK(trace_one(slow, turned_by(0, 3), options).summary.forward == Reason::max_length);
  Tracer fast = tracer_for({cube, toward_circle(0.1)}, schedule);
  const Line line = trace_one(fast, turned_by(0, 3), options);
  CHECK(line.summary.forward == Reason::closed_loop);
  CHECK(distance(line.points.back(), centre) == Approx(10).epsilon(0.01));
}

TEST_CASE("a line ends on the face of a cell with values that are not finite") {
  const detail::Schedule schedule = each_schedule();
  for (const double bad : {double{NAN}, double{INFINITY}}) {
    Tracer tracer = tracer_for({cube,
                                [&](const Point& p) {
                                  return Point{p[0] == 20 ? bad : 5, 0, 0};
                                }},
                               schedule);
    for (const TraceOptions& options : {TraceOptions{.step = 3}, TraceOptions{}}) {
      for (const double x : {10.1, 19.0}) {
        const Line line = trace_one(tracer, {x, 5, 5}, options);
        CHECK(line.summary.forward == Reason::invalid_value);
        CHECK(distance(line.points.back(), {19, 5, 5}) < 1e-5);
        CHECK(length_of(line.points) == Approx(19).epsilon(1e-6));
      }
      const Line behind = trace_one(tracer, {29.9, 5, 5}, options);
      CHECK(behind.summary.backward == Reason::invalid_value);
      CHECK(distance(behind.points.front(), {21, 5, 5}) < 1e-5);
      const Line within = trace_one(tracer, {20, 5, 5}, options);
      CHECK(within.summary.forward == Reason::invalid_value);
      CHECK(within.points.size() == 1);
    }
    CHECK(trace_one(tracer, {10.1, 5, 5}, forward({.step = 3})).points[2][0] == Approx(16.1));
  }
}

TEST_CASE("a fixed step does not clip the corner of an invalid cell between its samples") {
  // Invalid from 19 to 21 in x and y. The line is in there from x = 19 to 19.02.
  const Flow flow = [](const Point& p) { return Point{p[0] == 20 && p[1] == 20 ? NAN : 1, -1, 0}; };
  Tracer tracer = tracer_for({cube, flow}, each_schedule());
  for (const double x : {15.1, 15.2, 15.3}) {
    const Line line = trace_one(tracer, {x, 38.02 - x, 5}, forward({.step = 0.9}));
    CHECK(line.summary.forward == Reason::invalid_value);
    CHECK(distance(line.points.back(), {19, 19.02, 5}) < 1e-4);
  }
}
