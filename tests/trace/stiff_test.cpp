// Flows in which a line is easily ended for a false reason, or given a false time.

#include <algorithm>
#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

/// Turns about the line through `axis` along z, and closes in on it, while moving along it.
Flow vortex(const Point& axis, double turning, double closing, double rising) {
  return [=](const Point& p) {
    const double x = p[0] - axis[0];
    const double y = p[1] - axis[1];
    return Point{-turning * y - closing * x, turning * x - closing * y, rising};
  };
}

/// Flows along x at speed 1, but for the points at x = 16.
Flow layer(double speed) {
  return [=](const Point& p) { return Point{p[0] == 16 ? speed : 1, 0, 0}; };
}

TraceOptions timed(TraceOptions options) {
  options.attributes = {"time"};
  options.max_length = options.max_length.value_or(2000);
  return forward(options);
}

struct End {
  Reason reason;
  Point point;
  double time;
};

End end_of(Tracer& tracer, const Point& seed, const TraceOptions& options) {
  const Streamlines lines = tracer.trace(std::vector{seed}, timed(options));
  return {lines.summaries()[0].forward, lines.world_line(0).back(), last_value(lines, "time")[0]};
}

}  // namespace

TEST_CASE("a line follows a vortex core, wherever in a cell that lies") {
  Tracer tracer = tracer_for({cube, constant({1, 0, 0})}, each_schedule());
  for (const Point& axis : {Point{16.3, 15.6, 0}, Point{16, 16, 0}, Point{16, 15.5, 0}}) {
    for (const Point& rates :
         {Point{1, 0.05, 0.01}, Point{1, 0.2, 1e-4}, Point{0, 1, 1e-4}, Point{0, 1, 1e-3}}) {
      const auto [turning, closing, rising] = rates;
      tracer.set_field({cube, vortex(axis, turning, closing, rising)});
      for (const TraceOptions& options :
           {TraceOptions{}, TraceOptions{.max_step = 3}, TraceOptions{.min_step = 0.1}}) {
        CAPTURE(axis[0]);
        CAPTURE(rates[1]);
        CAPTURE(rates[2]);
        CAPTURE(options.min_step.value_or(options.max_step.value_or(0)));
        const End end = end_of(tracer, {18, 16.2, 22}, options);
        CHECK(end.reason == Reason::left_domain);
        CHECK(distance(end.point, {axis[0], axis[1], 32}) < 0.01);
        CHECK(end.time == Approx(10 / rising).epsilon(0.01));
      }
    }
  }
}

TEST_CASE("a line follows an oblique core backward, and to the sink at its end") {
  // The flow spreads from the diagonal through the centre 1e4 times faster than along it.
  const Flow spreading = [](const Point& p) {
    const double along = (p[0] + p[1] + p[2]) / 3 - 16;
    const auto component = [&](double x) { return x - 16 - along + 1e-4 * along; };
    return Point{component(p[0]), component(p[1]), component(p[2])};
  };
  Tracer tracer = tracer_for({cube, spreading}, each_schedule());
  const Line line = trace_one(tracer, {25.2, 27.1, 24.4}, {.direction = Direction::backward});
  CHECK(line.summary.backward == Reason::stagnant);
  CHECK(distance(line.points.back(), centre) < 0.02);
}

TEST_CASE("a line leaves a spiral saddle along its axis") {
  const Flow saddle = [](const Point& p) {
    Point v = vortex({16.3, 15.6, 0}, 1, 0.3, 0)(p);
    v[2] = 0.01 * (p[2] - 16.5);
    return v;
  };
  Tracer tracer = tracer_for({cube, saddle}, each_schedule());
  const End end = end_of(tracer, {20, 16, 16.51}, {});
  CHECK(end.reason == Reason::left_domain);
  CHECK(end.time == Approx(100 * std::log(15.5 / 0.01)).epsilon(0.01));
}

TEST_CASE("a small closed orbit is not stagnant") {
  Tracer tracer = tracer_for({cube, rotation({16.3, 15.6, 0})}, each_schedule());
  const End end = end_of(tracer, {16.33, 15.6, 5}, {.max_length = 3});
  CHECK(end.reason == Reason::max_length);
  CHECK(end.time == Approx(100).epsilon(0.01));
}

TEST_CASE("fixed steps warn of a core that they cannot follow, but not of a sink") {
  std::vector<std::string> codes;
  const TraceOptions options = forward(
      {.step = 0.25, .on_message = [&](const Message& message) { codes.push_back(message.code); }});
  const detail::Schedule schedule = each_schedule();
  for (const Grid& grid : {cube, uneven_cube()}) {
    Tracer tracer = tracer_for({grid, vortex({16.3, 16.6, 0}, 0, 1, 1e-4)}, schedule);
    codes.clear();
    CHECK(trace_one(tracer, {28, 26, 3}, options).summary.forward == Reason::stagnant);
    CHECK(codes == std::vector<std::string>{"lines_not_followed"});

    tracer.set_field({grid, [](const Point& p) {
                        return Point{16.3 - p[0], 16.6 - p[1], 16 - p[2]};
                      }});
    codes.clear();
    CHECK(trace_one(tracer, {28, 26, 3}, options).summary.forward == Reason::stagnant);
    CHECK(codes.empty());
  }
}

TEST_CASE("the time through a slow layer is right") {
  Tracer tracer = tracer_for({cube, constant({1, 0, 0})}, each_schedule());
  for (const double speed : {1e-6, 3e-5, 5e-4, 1e-3, 2e-3, 1e-2, 0.05, 0.2}) {
    tracer.set_field({cube, layer(speed)});
    // The speed changes evenly across the cell on either side.
    const double time = 2 * std::log(1 / speed) / (1 - speed);
    for (const TraceOptions& options :
         {TraceOptions{}, TraceOptions{.max_step = 4}, TraceOptions{.min_step = 0.1}}) {
      for (const double x : {1.0, 14.37, 14.9}) {
        CAPTURE(speed);
        CAPTURE(x);
        CAPTURE(options.min_step.value_or(options.max_step.value_or(0)));
        const End end = end_of(tracer, {x, 4.2, 1}, options);
        CHECK(end.reason == Reason::left_domain);
        CHECK(end.time - (30 - x) == Approx(time).epsilon(0.01));
      }
    }
  }
}

TEST_CASE("long adaptive steps stop at a wall, and stay long where there is none") {
  Tracer tracer = tracer_for({cube, layer(0)}, each_schedule());
  for (const TraceOptions& options :
       {TraceOptions{.max_step = 2}, TraceOptions{.max_step = 20}, TraceOptions{.min_step = 0.1},
        TraceOptions{.min_step = 3, .max_step = 5}}) {
    const End end = end_of(tracer, {5, 10, 1}, options);
    CHECK(end.reason == Reason::stagnant);
    CHECK(distance(end.point, {16, 10, 1}) < 1e-4);
  }
  tracer.set_field({cube, layer(1)});
  CHECK(trace_one(tracer, {0, 10, 1}, timed({.max_step = 8})).points.size() < 10);
}
