// Lines against closed-form flows and the float64 reference.

#include <cmath>
#include <numbers>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

// A logarithmic spiral: after time t the angle is t and the radius has grown by exp(growth * t).
constexpr double growth = 0.3;
Point spiral(const Point& p) {
  return {growth * (p[0] - 16) - (p[1] - 16), (p[0] - 16) + growth * (p[1] - 16), 0};
}

}  // namespace

TEST_CASE("each integrator converges with its order") {
  Tracer tracer = tracer_for({cube, spiral}, each_schedule());
  const double radius = 1.5 + 12 * growth / std::hypot(growth, 1);  // after a length of 12
  const double time = std::log(radius / 1.5) / growth;
  const auto check_order = [&](double order, std::uint32_t fewest, const auto& options_for) {
    const auto error = [&](std::uint32_t steps) {
      TraceOptions options = forward(options_for(steps));
      options.max_steps = steps;
      return distance(trace_one(tracer, turned_by(0, 1.5), options).points.back(),
                      turned_by(time, radius));
    };
    const double observed = std::log2(error(fewest) / error(2 * fewest));
    CHECK(observed > order - 0.2);
    // Dormand and Prince made the leading error so small that the next one shows.
    CHECK(observed < order + (order == 5 ? 1.6 : 0.4));
  };
  const auto by_length = [](Integrator integrator) {
    return [=](double steps) { return TraceOptions{.integrator = integrator, .step = 12 / steps}; };
  };
  // Steps are long, so that the method's error stands well above a float's.
  check_order(1, 96, by_length(Integrator::euler));
  check_order(2, 24, by_length(Integrator::rk2));
  check_order(4, 12, by_length(Integrator::rk4));
  check_order(5, 8, by_length(Integrator::rk45));
  check_order(4, 12, [&](double steps) { return TraceOptions{.time_step = time / steps}; });
}

TEST_CASE("with each integrator a line is as long as its limit") {
  Tracer tracer = tracer_for({cube, rotation()}, each_schedule());
  for (const Integrator integrator :
       {Integrator::euler, Integrator::rk2, Integrator::rk4, Integrator::rk45}) {
    const auto traced = [&](std::optional<double> step) {
      return trace_one(tracer, on_circle,
                       forward({.integrator = integrator, .step = step, .max_length = 1.5}));
    };
    CHECK(length_of(traced(0.25).points) == Approx(1.5).epsilon(1e-3).scale(0));
    const Line adaptive = traced(std::nullopt);
    CHECK(length_of(adaptive.points) == Approx(1.5).epsilon(1e-3).scale(0));
    CHECK(distance(adaptive.points.back(), turned_by(0.15)) <
          (integrator == Integrator::euler ? 1e-4 * 50 : 5e-4));
  }
}

TEST_CASE("fixed steps match the float64 reference point by point") {
  const detail::Schedule schedule = each_schedule();
  for (const Point& spacing : {Point{1, 1, 1}, Point{0.7, 1.3, 2}}) {
    const VectorField field({.shape = {21, 30, 17}, .origin = {3, -8, 1}, .spacing = spacing},
                            swirl);
    const std::vector<Point> seeds = random_seeds(field.grid(), 70);
    const Streamlines lines =
        tracer_for(field, schedule).trace(seeds, forward({.step = 0.3, .max_steps = 70}));
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const std::vector<Point> expected = reference_line(field, seeds[i], 0.3, 70);
      const Line line = line_of(lines, i);
      const bool left = expected.size() < 71;
      REQUIRE(line.points.size() == expected.size() + (left ? 1 : 0));
      CHECK(line.summary.forward == (left ? Reason::left_domain : Reason::max_steps));
      double worst = 0;
      for (std::size_t j = 0; j < expected.size(); ++j)
        worst = std::max(worst, distance(line.points[j], expected[j]));
      CHECK(worst < 1e-4);
    }
  }
}

TEST_CASE("adaptive lines approach the float64 curve as the tolerance falls") {
  const VectorField field(cube, swirl);
  Tracer tracer = tracer_for(field, each_schedule());
  const std::vector<Point> seeds =
      lattice_seeds({.shape = {9, 9, 9}, .origin = {12, 2, 12}}, {3, 2, 2});
  const auto worst_error = [&](double tolerance) {
    const Streamlines lines =
        tracer.trace(seeds, forward({.tolerance = tolerance, .max_step = 4, .max_length = 15}));
    double worst = 0;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const std::vector<Point> expected = reference_line(field, seeds[i], 0.01, 1500);
      REQUIRE(expected.size() == 1501);
      worst = std::max(worst, distance(lines.world_line(i).back(), expected.back()));
    }
    return worst;
  };
  CHECK(worst_error(1e-4) < 5e-3);
  CHECK(worst_error(1e-6) < 2e-4);
  CHECK(worst_error(1e-1) > 2 * worst_error(1e-4));
}

TEST_CASE("a time step follows dx/dt = v") {
  Tracer tracer = tracer_for({cube,
                              [](const Point& p) {
                                return Point{p[0], 0, 0};
                              }},
                             each_schedule());
  const Line line =
      trace_one(tracer, {1, 5, 5}, {.time_step = std::log(8.0) / 30, .max_steps = 30});
  REQUIRE(line.points.size() == 61);
  CHECK(line.points.back()[0] == Approx(8).epsilon(1e-5));
  CHECK(line.points.front()[0] == Approx(0.125).epsilon(1e-5));
}

TEST_CASE("the three directions") {
  Tracer tracer = tracer_for({cube, rotation()}, each_schedule());
  const auto traced = [&](Direction direction) {
    return trace_one(tracer, on_circle, {.direction = direction, .step = 0.25, .max_length = 10});
  };
  const Line ahead = traced(Direction::forward);
  const Line behind = traced(Direction::backward);
  const Line both = traced(Direction::both);
  CHECK(ahead.points.front() == on_circle);
  CHECK(distance(ahead.points.back(), turned_by(1)) < 1e-4);
  CHECK(ahead.summary.backward == Reason::not_traced);
  CHECK(behind.points.front() == on_circle);
  CHECK(distance(behind.points.back(), turned_by(-1)) < 1e-4);
  CHECK(behind.summary.seed_place == 0);
  CHECK(behind.summary.forward == Reason::not_traced);
  CHECK(behind.summary.backward == Reason::max_length);

  std::vector<Point> joined(behind.points.rbegin(), behind.points.rend());
  joined.insert(joined.end(), ahead.points.begin() + 1, ahead.points.end());
  CHECK(both.points == joined);
  CHECK(both.summary.seed_place == 40);
}

TEST_CASE("small steps stay accurate far along an axis") {
  const Grid grid{.shape = {100'001, 2, 1}};
  Tracer tracer = tracer_for({grid, constant({1, 0, 0})}, each_schedule());
  const Line line = trace_one(tracer, {99'000, 0.5, 0}, forward({.step = 0.001, .max_length = 1}));
  CHECK(line.points.size() == 1001);
  CHECK(line.points.back()[0] == 99'001);
}
