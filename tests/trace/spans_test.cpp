// In smooth flow the default steps span several cells, and every end still holds.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;
using std::numbers::pi;

namespace {

const Grid slab{.shape = {129, 129, 9}};
constexpr Point middle{64, 64, 4};

Point waves(const Point& p) {
  return {2 + std::sin(p[1] / 20), std::cos(p[0] / 23), 0.02 * std::sin(p[0] / 30)};
}

/// Steps within cells put a point on each face, so they give more than one for each unit of length.
bool spans_cells(const Line& line) {
  return length_of(line.points) > 0.95 * static_cast<double>(line.points.size() - 1);
}

/// Seeds that differ by less than a cell, so that the steps meet what lies ahead in every phase.
std::vector<Point> staggered_from(const Point& first) {
  std::vector<Point> seeds(24, first);
  for (std::size_t i = 0; i < seeds.size(); ++i) seeds[i][0] += 0.19 * static_cast<double>(i);
  return seeds;
}

}  // namespace

TEST_CASE("long steps stay within 0.001 cell of float64, with points at most a cell apart") {
  const detail::Schedule schedule = each_schedule();
  const VectorField field(slab, waves);
  Tracer tracer = tracer_for(field, schedule);
  for (const Point& seed :
       random_seeds(Grid{.shape = {2, 2, 2}, .origin = {5, 30, 3}, .spacing = {85, 70, 2}}, 20)) {
    const Line line = trace_one(tracer, seed, forward({.max_length = 20}));
    CHECK(line.summary.forward == Reason::max_length);
    CHECK(distance(line.points.back(), reference_line(field, seed, 0.02, 1000).back()) < 1e-3);
    for (std::size_t i = 1; i < line.points.size(); ++i)
      CHECK(distance(line.points[i - 1], line.points[i]) <= 1);
  }
  CHECK(spans_cells(trace_one(tracer, {1, 8, 4}, forward({}))));
  CHECK_FALSE(spans_cells(trace_one(tracer, {1, 8, 4}, forward({.max_step = 1}))));
}

TEST_CASE("the points within long steps have their true places, lengths and times") {
  Grid grid = slab;
  grid.spacing = {1, 0.8, 3};
  constexpr Point axis{64, 51.2, 12};
  Tracer tracer = tracer_for({grid, rotation(axis)}, each_schedule());
  const std::vector<Point> seed{{104, 51.2, 12}};
  const Streamlines lines =
      tracer.trace(seed, forward({.attributes = {"time", "arc_length"}, .max_time = 2 * pi}));
  const Line line = line_of(lines);
  CHECK(line.summary.forward == Reason::max_time);
  CHECK(line.points.size() < 330);
  for (std::size_t i = 0; i < line.points.size(); ++i) {
    const double time = value_at(lines, "time", i)[0];
    CHECK(distance(line.points[i], {64 + 40 * std::cos(time), 51.2 + 40 * std::sin(time), 12}) <
          2e-3);
    CHECK(value_at(lines, "arc_length", i)[0] == Approx(40 * time).epsilon(1e-4));
  }
  CHECK(distance(line.points.back(), seed[0]) < 2e-3);
}

TEST_CASE("long steps keep the limit on steps, and give the same ends without their points") {
  Tracer tracer = tracer_for({slab, waves}, each_schedule());
  for (const std::uint32_t steps : {1U, 2U, 7U, 45U}) {
    const Line line = trace_one(tracer, {3, 60, 4}, forward({.max_steps = steps}));
    CHECK(line.summary.forward == Reason::max_steps);
    CHECK(line.points.size() == steps + 1);
  }
  const Line whole = trace_one(tracer, middle, {});
  const Line ends = trace_one(tracer, middle, {.ends_only = true});
  CHECK(ends.points == std::vector{whole.points.front(), whole.points.back()});
  CHECK(whole.points.front()[0] == 0);
  CHECK(whole.points.back()[0] == 128);
}

TEST_CASE("long steps stop at a thin wall, a thin mask and a single invalid value") {
  const detail::Schedule schedule = each_schedule();
  const auto check_stopped = [&](const Flow& flow, Reason reason, double x) {
    Tracer tracer = tracer_for({slab, flow}, schedule);
    const Streamlines lines = tracer.trace(staggered_from({2, 64.5, 4.5}), forward({}));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Line line = line_of(lines, i);
      CHECK(line.summary.forward == reason);
      CHECK(std::abs(line.points.back()[0] - x) < 5e-3);
    }
  };
  // The planes lie on either side of the edge of the boxes in which roughness is measured.
  for (const double x : {79.0, 80.0, 84.0}) {
    check_stopped(
        [=](const Point& p) {
          return Point{p[0] == x ? 0.0 : 1.0, 0, 0};
        },
        Reason::stagnant, x);
    check_stopped(with_wall(constant({1, 0, 0}), x), Reason::invalid_value, x - 1);
    check_stopped(
        [=](const Point& p) {
          return Point{p == Point{x, 64, 4} ? HUGE_VAL : 1, 0, 0};
        },
        Reason::invalid_value, x - 1);
  }
}

TEST_CASE("long steps do not jump a thin layer that turns the line aside") {
  const auto layered = [](const Point& p) { return Point{1, p[0] == 70 ? 0.5 : 0, 0}; };
  Tracer tracer = tracer_for({slab, layered}, each_schedule());
  const Streamlines lines = tracer.trace(staggered_from({2, 60, 4}), forward({}));
  for (std::size_t i = 0; i < lines.size(); ++i)
    CHECK(distance(line_of(lines, i).points.back(), {128, 60.5, 4}) < 2e-3);
}

TEST_CASE("long steps end in a sink, and where a line only grazes the boundary") {
  const detail::Schedule schedule = each_schedule();
  Tracer sink = tracer_for({slab,
                            [](const Point& p) {
                              return Point{90.3 - p[0], 0, 0};
                            }},
                           schedule);
  const Streamlines sunk = sink.trace(staggered_from({2, 60, 4}), forward({}));
  for (std::size_t i = 0; i < sunk.size(); ++i) {
    CHECK(sunk.summaries()[i].forward == Reason::stagnant);
    CHECK(distance(line_of(sunk, i).points.back(), {90.3, 60, 4}) < 0.01);
  }

  // The circle lies outside the grid for less than two cells.
  constexpr double radius = 40.01;
  Tracer tracer = tracer_for({slab, rotation({64, 88, 4})}, schedule);
  for (int i = 0; i < 24; ++i) {
    const double angle = 0.005 * i;
    const Point seed{64 + radius * std::cos(angle), 88 + radius * std::sin(angle), 4};
    const Line line = trace_one(tracer, seed, forward({}));
    CHECK(line.summary.forward == Reason::left_domain);
    CHECK(distance(line.points.back(), {64 + std::sqrt(radius * radius - 1600), 128, 4}) < 0.02);
  }
}
