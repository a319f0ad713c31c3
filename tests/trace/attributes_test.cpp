// Values along the lines, and lines cut down to their ends.

#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

TEST_CASE("time and length count from the seed") {
  const Flow flow = [](const Point& p) { return Point{p[0], 0, 0}; };
  const detail::Schedule schedule = each_schedule();
  for (const double unit : {1.0, 3e-20}) {
    Tracer tracer =
        tracer_for({{.shape = cube.shape, .spacing = {unit, unit, unit}}, flow}, schedule);
    for (const std::optional<double> step : {std::optional(0.25), std::optional<double>()}) {
      const TraceOptions options{.step = step,
                                 .bounds = Box{{0.4 * unit, 0, 0}, {8 * unit, 9, 9}},
                                 .attributes = {"time", "arc_length"}};
      const Streamlines lines = tracer.trace(std::vector{Point{unit, unit, unit}}, options);
      CHECK(last_value(lines, "IntegrationTime")[0] == Approx(std::log(8.0)).epsilon(1e-4));
      const std::vector<Point> points = lines.world_points();
      for (std::size_t i = 0; i < points.size(); ++i) {
        CHECK(value_at(lines, "time", i)[0] == Approx(std::log(points[i][0] / unit)).epsilon(5e-4));
        CHECK(value_at(lines, "arc_length", i)[0] / unit == Approx(points[i][0] / unit - 1));
      }
    }
  }
}

TEST_CASE("speed, velocity and vorticity are the world's, on any grid") {
  const double c = std::sqrt(0.75);
  const Grid turned{.shape = cube.shape,
                    .spacing = {0.7, 1.1, 3},
                    .direction = {{{1, 0, 0}, {0, c, -0.5}, {0, 0.5, c}}}};
  const Grid mirrored{.shape = cube.shape, .origin = {0, 32, 0}, .spacing = {1, -1, 1}};
  const detail::Schedule schedule = each_schedule();
  for (const Grid& grid : {turned, mirrored, uneven_cube()}) {
    const Box box = grid.bounds();
    const Point middle{(box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2,
                       (box.min[2] + box.max[2]) / 2};
    const Flow flow = rotation(middle);
    Tracer tracer = tracer_for({grid, flow}, schedule);
    const Streamlines lines =
        tracer.trace(std::vector{Point{middle[0] + 5, middle[1], middle[2]}},
                     {.max_length = 16, .attributes = {"speed", "velocity", "vorticity"}});
    const std::vector<Point> points = lines.world_points();
    REQUIRE(points.size() > 10);
    for (std::size_t i = 0; i < points.size(); ++i) {
      CHECK(value_at(lines, "speed", i)[0] == Approx(5).epsilon(1e-3));
      CHECK(distance(value_at(lines, "velocity", i), flow(points[i])) < 1e-4);
      CHECK(distance(value_at(lines, "Vorticity", i), {0, 0, 2}) < 1e-3);
    }
  }
}

TEST_CASE("any array of the field is sampled, whatever its centering") {
  const Grid grid = uneven_cube();
  const auto positions = [&](Centering centering) {
    const VectorField places(
        grid, [](const Point& p) { return p; }, centering);
    return numbers_of<float>(places);
  };
  const VectorField field =
      VectorField(grid, rotation(), Centering::cells)
          .with_array("at points", positions(Centering::points), 3)
          .with_array("at cells", positions(Centering::cells), 3, Centering::cells);
  Tracer tracer = tracer_for(field, each_schedule());
  const Streamlines lines =
      tracer.trace(std::vector{on_circle},
                   {.max_length = 32, .attributes = {"at cells", "at points", "at cells"}});
  CHECK(lines.attributes().size() == 2);
  const std::vector<Point> points = lines.world_points();
  for (std::size_t i = 0; i < points.size(); ++i) {
    CHECK(distance(value_at(lines, "at points", i), points[i]) < 1e-4);
    CHECK(distance(value_at(lines, "at cells", i), points[i]) < 1e-4);
  }
  check_refusal([&] { trace_one(tracer, on_circle, {.attributes = {"heat"}}); },
                {"'heat'", "vorticity", "at points"});
}

TEST_CASE("a line that ends at invalid values has the speed of its own side") {
  Tracer tracer = tracer_for({cube, with_wall(constant({3, 0, 0}), 20)}, each_schedule());
  const Streamlines lines =
      tracer.trace(std::vector<Point>{{17.5, 5, 5}, {22.5, 5, 5}}, {.attributes = {"speed"}});
  REQUIRE(lines.points().size() > 30);
  for (const float speed : lines.attribute("speed").values) CHECK(speed == Approx(3));
}

TEST_CASE("attributes can stay on the device") {
  Tracer tracer = tracer_for({cube, rotation()}, each_schedule());
  DeviceStreamlines lines;
  tracer.trace_into(lines, std::vector{on_circle},
                    forward({.step = 0.25, .max_length = 5, .attributes = {"speed", "time"}}));
  REQUIRE(lines.point_count == 21);
  REQUIRE(lines.attributes.size() == 2);
  CHECK(lines.attributes[0].read()[20] == Approx(10));
  CHECK(lines.attributes[1].read()[20] == Approx(0.5));
}

TEST_CASE("the ends alone are those of the whole lines") {
  Tracer tracer = tracer_for({cube, swirl}, each_schedule());
  std::vector<Point> seeds = random_seeds(cube, 12);
  seeds.push_back({-1, 0, 0});
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::both}) {
    TraceOptions options{.direction = direction,
                         .step = 0.25,
                         .max_length = 12,
                         .attributes = {"time", "arc_length", "speed"}};
    const Streamlines whole = tracer.trace(seeds, options);
    options.ends_only = true;
    const Streamlines ends = tracer.trace(seeds, options);
    CHECK(ends.line(12).empty());
    for (std::size_t i = 0; i < 12; ++i) {
      REQUIRE(ends.line(i).size() == 2);
      CHECK(ends.line(i).front() == whole.line(i).front());
      CHECK(ends.line(i).back() == whole.line(i).back());
      CHECK(ends.summaries()[i].steps == whole.line(i).size() - 1);
      CHECK(ends.summaries()[i].forward == whole.summaries()[i].forward);
      for (const std::string& name : options.attributes) {
        CHECK(value_at(ends, name, 2 * i) == value_at(whole, name, whole.offsets()[i]));
        CHECK(value_at(ends, name, 2 * i + 1) == value_at(whole, name, whole.offsets()[i + 1] - 1));
      }
    }
  }
}
