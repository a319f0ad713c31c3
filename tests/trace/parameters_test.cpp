// Each member of the kernel's two structs, given directly.

#include <algorithm>
#include <cmath>

#include "trace/flows.hpp"
#include "trace/tracer_access.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

constexpr GenerationParameters usual{-INFINITY, INFINITY, -INFINITY, INFINITY, -INFINITY,
                                     INFINITY,  0.25F,    0.25F,     0.25F,    INFINITY,
                                     0,         1e-4F,    1e-5F,     1000,     0};

/// Indices 10 to 42 along x, 20 to 52 along y and 4 to 20 along z: the world's 0 to 16 on each.
UniformGridInfo block() {
  return with_reciprocals({-5, -10, -4, 10, 20, 4, 42, 52, 20, 0.5F, 0.5F, 1, 0, 0, 0, 0, 0, 0, 0});
}

Tracer block_tracer(const Flow& flow, const detail::Schedule& schedule) {
  const Grid grid{.shape = {33, 33, 17}, .spacing = {0.5, 0.5, 1}};
  std::vector<float> xyz;
  for (const Point& p : lattice_seeds(
           {.shape = {34, 34, 18}, .origin = {-0.25, -0.25, -0.5}, .spacing = grid.spacing},
           grid.shape)) {
    for (const double component : flow(p)) xyz.push_back(static_cast<float>(component));
  }
  return detail::TracerAccess::make(Queue(device()), detail::geometry_of(block(), xyz), schedule);
}

Line traced(Tracer& tracer, const Point& seed, const GenerationParameters& parameters,
            Direction direction = Direction::forward) {
  return line_of(tracer.trace(std::vector{seed}, parameters, direction));
}

/// In cells, for a line in a z plane, and without the last step, which may have been cut.
std::vector<double> step_sizes(const Line& line) {
  std::vector<double> sizes;
  for (std::size_t i = 1; i + 1 < line.points.size(); ++i)
    sizes.push_back(2 * distance(line.points[i - 1], line.points[i]));
  return sizes;
}

}  // namespace

TEST_CASE("each side of the box ends a line, unless the grid's edge comes first") {
  Tracer tracer = block_tracer(constant({1, 1, 1}), each_schedule());
  using P = GenerationParameters;
  for (const auto& [low, high] :
       {std::pair{&P::minX, &P::maxX}, {&P::minY, &P::maxY}, {&P::minZ, &P::maxZ}}) {
    GenerationParameters parameters = usual;
    parameters.*low = 2.3F;
    parameters.*high = 11.9F;
    Line line = traced(tracer, {8, 8, 8}, parameters, Direction::both);
    CHECK(distance(line.points.front(), {2.3, 2.3, 2.3}) < 1e-4);
    CHECK(distance(line.points.back(), {11.9, 11.9, 11.9}) < 1e-4);
    CHECK(line.summary.forward == Reason::left_domain);
    CHECK(traced(tracer, {12, 12, 12}, parameters).summary.forward == Reason::seed_outside);
    parameters.*low = -100;
    parameters.*high = 100;
    line = traced(tracer, {8, 8, 8}, parameters, Direction::both);
    CHECK(distance(line.points.front(), {0, 0, 0}) < 1e-4);
    CHECK(distance(line.points.back(), {16, 16, 16}) < 1e-4);
  }
}

TEST_CASE("steps start at initStepSize and stay between minStepSize and maxStepSize") {
  Tracer tracer = block_tracer(rotation({8, 8, 8}), each_schedule());
  GenerationParameters parameters = usual;
  parameters.minStepSize = 0.05F;
  parameters.initStepSize = 0.1F;
  parameters.maxStepSize = 0.6F;
  parameters.maxLength = 5;
  const std::vector<double> growing = step_sizes(traced(tracer, {14, 8, 8}, parameters));
  CHECK(growing.front() == Approx(0.1).epsilon(1e-4));
  CHECK(std::ranges::max(growing) == Approx(0.6).epsilon(1e-3));

  // No step can meet this bound on so tight a circle.
  parameters.adaptiveUpBound = 1e-12F;
  parameters.adaptiveLowBound = 0;
  const std::vector<double> shrunk = step_sizes(traced(tracer, {8.5, 8, 8}, parameters));
  CHECK(std::ranges::min(shrunk) == Approx(0.05).epsilon(1e-4));
  CHECK(std::ranges::max(shrunk) == Approx(0.05).epsilon(1e-4));
}

TEST_CASE("adaptiveUpBound limits each step's error, and adaptiveLowBound lets steps grow") {
  Tracer tracer = block_tracer(rotation({8, 8, 8}), each_schedule());
  GenerationParameters parameters = usual;
  parameters.minStepSize = 0.01F;
  parameters.initStepSize = parameters.maxStepSize = 3;
  parameters.maxLength = 6;
  std::vector<std::size_t> counts;
  for (const float bound : {1e-2F, 1e-3F, 1e-5F}) {
    parameters.adaptiveUpBound = bound;
    parameters.adaptiveLowBound = bound / 8;
    const Line line = traced(tracer, {9, 8, 8}, parameters);
    const auto radius = [&](std::size_t i) { return 2 * distance(line.points[i], {8, 8, 8}); };
    for (std::size_t i = 1; i + 1 < line.points.size(); ++i)
      CHECK(std::abs(radius(i) - radius(i - 1)) < bound);
    counts.push_back(line.points.size());
  }
  CHECK((counts[0] < counts[1] && counts[1] < counts[2]));

  parameters.initStepSize = 0.1F;
  parameters.adaptiveUpBound = 1e-2F;
  parameters.adaptiveLowBound = 0;
  CHECK(std::ranges::max(step_sizes(traced(tracer, {9, 8, 8}, parameters))) < 0.101);
  parameters.adaptiveLowBound = 1e-3F;
  CHECK(std::ranges::max(step_sizes(traced(tracer, {9, 8, 8}, parameters))) > 0.5);
}

TEST_CASE("maxLength, maxStepNum, terminationSpeed and fixedTimeStep are in the world's units") {
  Tracer tracer = block_tracer(
      [](const Point& p) {
        return Point{16 - p[0], 0, 0};
      },
      each_schedule());
  const auto check_end = [&](const auto& change, Reason reason, double x) {
    GenerationParameters parameters = usual;
    change(parameters);
    const Line line = traced(tracer, {2, 8, 8}, parameters);
    CHECK(line.summary.forward == reason);
    CHECK(distance(line.points.back(), {x, 8, 8}) < 1e-4);
  };
  check_end([](auto& p) { p.maxLength = 3.3F; }, Reason::max_length, 5.3);
  check_end([](auto& p) { p.maxStepNum = 7; }, Reason::max_steps, 2 + 7 * 0.125);
  check_end([](auto& p) { p.terminationSpeed = 4.05F; }, Reason::stagnant, 12);
  const auto one_unit_of_time = [](auto& p) {
    p.fixedTimeStep = 0.05F;
    p.maxStepNum = 20;
  };
  check_end(one_unit_of_time, Reason::max_steps, 16 - 14 * std::exp(-1.0));
}

TEST_CASE("the products of the reciprocals may overflow") {
  const UniformGridInfo grid =
      with_reciprocals({0, 0, 0, 0, 0, 0, 1, 1, 1, 1e-20F, 2e-20F, 4e-20F, 0, 0, 0, 0, 0, 0, 0});
  REQUIRE(std::isinf(grid.reciprocalSpacingXYZ));
  CHECK(block().reciprocalSpacingZX == 2);
  Tracer tracer(device(), grid, std::vector<float>(24, 1));
  const Line line = traced(tracer, {0, 0, 0}, usual);
  CHECK(distance(line.points.back(), {1e-20, 1e-20, 1e-20}) < 1e-25);
}

TEST_CASE("parameters that cannot hold are refused by name") {
  Tracer tracer(device(), {cube, rotation()});
  const auto refuses = [&](float GenerationParameters::*member, float value, const char* words) {
    GenerationParameters parameters = usual;
    parameters.maxStepSize = 1;
    parameters.*member = value;
    check_refusal([&] { traced(tracer, centre, parameters); }, {words});
  };
  refuses(&GenerationParameters::minY, NAN, "minY is nan");
  refuses(&GenerationParameters::initStepSize, 2, "at most maxStepSize");
  refuses(&GenerationParameters::minStepSize, 0, "minStepSize is 0");
  refuses(&GenerationParameters::maxLength, -1, "maxLength is -1");
  refuses(&GenerationParameters::terminationSpeed, NAN, "terminationSpeed");
  refuses(&GenerationParameters::adaptiveLowBound, 1, "at most adaptiveUpBound");
  refuses(&GenerationParameters::fixedTimeStep, -1, "fixedTimeStep is -1");

  check_refusal([&] { trace_one(tracer, centre, {.tolerance = 1e-3, .step = 1}); },
                {"one way of stepping"});
  check_refusal([&] { trace_one(tracer, centre, {.min_step = 2, .max_step = 1}); },
                {"`min_step` is 2"});
  check_refusal([&] { trace_one(tracer, centre, {.time_step = 1e-20}); }, {"choose one near"});
  check_refusal(
      [&] {
        trace_one(tracer, centre, {.bounds = Box{{0, 5, 0}, {9, 4, 9}}});
      },
      {"least y"});

  UniformGridInfo grid = block();
  grid.reciprocalSpacingY = 0;
  check_refusal([&] { Tracer(device(), grid, {}); }, {"reciprocalSpacingY", "with_reciprocals"});
  check_refusal([&] { Tracer(device(), block(), std::vector<float>(9)); }, {"33 x 33 x 17"});
}
