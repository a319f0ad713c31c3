#include <cmath>
#include <numbers>

#include "trace/flows.hpp"
#include "trace/meshes.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double turn = 2 * std::numbers::pi;

Grid global_grid(double first_latitude, double first_longitude = -180) {
  return {.shape = {180, static_cast<std::size_t>(1 - first_latitude), 1},
          .origin = {first_longitude, first_latitude, 0},
          .spacing = {2, 2, 1}};
}

/// A solid rotation about the axis through 0 E on the equator, northward at 90 W, of 10 m/s.
Point over_the_pole(const Point& p) {
  return {10 * std::sin(p[1] * degree) * std::cos(p[0] * degree), -10 * std::sin(p[0] * degree), 0};
}

/// Gives the degrees between two places.
double apart(const Point& a, const Point& b) {
  const auto on_globe = [](const Point& p) {
    const double across = std::cos(p[1] * degree);
    return Point{across * std::cos(p[0] * degree), across * std::sin(p[0] * degree),
                 std::sin(p[1] * degree)};
  };
  return distance(on_globe(a), on_globe(b)) / degree;
}

double seconds_for(double degrees) { return degrees * degree * earth_radius / 10; }

/// The values of a C-grid's two components, from a flow at the middles of the faces.
std::array<std::vector<float>, 2> on_faces(std::size_t nx, std::size_t ny,
                                           const std::function<double(double, double, int)>& flow) {
  std::array<std::vector<float>, 2> faces;
  for (std::size_t j = 0; j <= ny; ++j) {
    for (std::size_t i = 0; i <= nx; ++i) {
      const auto [x, y] = std::pair(static_cast<double>(i), static_cast<double>(j));
      if (j < ny) faces[0].push_back(static_cast<float>(flow(x, y + 0.5, 0)));
      if (i < nx) faces[1].push_back(static_cast<float>(flow(x + 0.5, y, 1)));
    }
  }
  return faces;
}

}  // namespace

TEST_CASE("a global grid wraps, and has physical times") {
  const VectorField east =
      VectorField(global_grid(-90, 0), constant({10, 0, 0})).in_coordinates(Coordinates::lonlat);
  Tracer tracer = tracer_for(east, each_schedule());
  const TraceOptions day = forward({.attributes = {"time"}, .max_time = 86400});
  Line line = trace_one(tracer, {179, 60, 0}, day);
  CHECK(std::abs(line.points.back()[0] - 194.5403) < 1e-3);
  CHECK(line.points.back()[1] == Approx(60));
  line = trace_one(tracer, {-10, 60, 0}, day);
  CHECK(line.points.front()[0] == Approx(-10));
  CHECK(std::abs(line.points.back()[0] - 5.5403) < 1e-3);
  CHECK(trace_one(tracer, {0, 91, 0}, day).points.empty());

  for (const double first_latitude : {-90.0, -89.0}) {
    tracer.set_field(VectorField(global_grid(first_latitude), over_the_pole)
                         .in_coordinates(Coordinates::lonlat));
    const TraceOptions twenty = forward({.attributes = {"time"}, .max_time = seconds_for(20)});
    line = trace_one(tracer, {-90, 80, 0}, twenty);
    CHECK(line.summary.forward == Reason::max_time);
    CHECK(apart(line.points.back(), {90, 80, 0}) < 0.005);
    // The mirror image of a seed that misses the pole lies at the same distance beyond it.
    for (const double miss : {1e-4, 1e-2, 1.0})
      CHECK(apart(trace_one(tracer, {miss - 90, 80, 0}, twenty).points.back(), {90 - miss, 80, 0}) < 0.01);
    CHECK(apart(trace_one(tracer, {90, -80, 0}, twenty).points.back(), {-90, -80, 0}) < 0.005);
  }
}

TEST_CASE("a regional map takes seeds in either convention, and has true vorticity and levels") {
  const Grid grid{.shape = {41, 41, 3}, .origin = {320, 60, 0}, .spacing = {1, -1, 500}};
  const auto spin = [](const Point& p) { return Point{20 * std::cos(p[1] * degree), 0, 0.01}; };
  Tracer tracer(device(), VectorField(grid, spin).in_coordinates(Coordinates::lonlat));
  const Point seed{-20, 40, 100};
  const Streamlines lines = tracer.trace(
      {&seed, 1}, forward({.attributes = {"time", "vorticity", "speed"}, .max_time = 1e4}));
  const Point end = lines.world_points().back();
  CHECK(end[0] == Approx(-20 + 20 * 1e4 / earth_radius / degree));
  CHECK(end[2] == Approx(200));
  CHECK(last_value(lines, "speed")[0] == Approx(20 * std::cos(40 * degree)));
  const double vorticity = last_value(lines, "vorticity")[2] * earth_radius;
  CHECK(vorticity == Approx(40 * std::sin(40 * degree)).epsilon(0.01));
}

TEST_CASE("a mesh in degrees is traced on the globe, across the date line and the pole") {
  // The grid is square about the pole, so its longitudes jump.
  const Shape shape{41, 41, 1};
  const Placement polar = [](const Point& index) {
    const double x = index[0] - 20.3;
    const double y = index[1] - 20.4;
    return Point{std::atan2(y, x) / degree, 90 - std::hypot(x, y), 0};
  };
  const Mesh mesh = Mesh::view({curvilinear_block(shape, polar)});
  const VectorField field = VectorField(mesh, over_the_pole).in_coordinates(Coordinates::lonlat);
  Tracer tracer(device(), field);
  const Point seed{270, 80, 0};
  const Streamlines lines = tracer.trace(
      {&seed, 1}, forward({.attributes = {"velocity"}, .max_time = seconds_for(20)}));
  CHECK(lines.world_points().front()[0] == Approx(270));
  CHECK(apart(lines.world_points().back(), {90, 80, 0}) < 0.005);
  // A flat cell is tilted against the globe by up to its own angle.
  CHECK(distance(last_value(lines, "velocity"), {0, -10, 0}) < 10 * degree);

  tracer.set_series({{0, seconds_for(20)}, {field, field}});
  CHECK(apart(trace_one(tracer, {-90, 75, 0}, {}).points.back(), {90, 85, 0}) < 0.005);
}

TEST_CASE("a dipole's line lands on the star") {
  Grid grid{.shape = {120, 91, 17}, .spacing = {1, turn / 180, turn / 16}};
  for (int i = 0; i < 120; ++i) grid.coordinates[0].push_back(0.9 * std::pow(1.01, i));
  const auto dipole = [](const Point& p) {
    return Point{2 * std::cos(p[1]) / std::pow(p[0], 3), std::sin(p[1]) / std::pow(p[0], 3), 0};
  };
  Tracer tracer(device(), VectorField(grid, dipole).in_coordinates(Coordinates::spherical));
  const TraceOptions options{.stop_at = {Sphere{{}, 1}}};
  const Line line = trace_one(tracer, {0, -2, 0}, options);
  const double side = std::sqrt(0.5);
  CHECK(distance(line.points.front(), {0, -side, side}) < 5e-4);
  CHECK(distance(line.points.back(), {0, -side, -side}) < 5e-4);
  CHECK(distance(line.points.back(), {}) == Approx(1).epsilon(1e-6));
  CHECK(line.summary.forward == Reason::stop_condition);
  // From one footpoint, the line finds the other.
  const Line back = trace_one(tracer, {side, 0, side}, forward(options));
  CHECK(distance(back.points.back(), {side, 0, -side}) < 1e-3);
}

TEST_CASE("a straight flow stays straight through a cylinder's axis and a sphere's poles") {
  const auto check_straight = [](Tracer& tracer, double z) {
    for (const double y : {0.0, 1e-4, 0.01, 0.3}) {
      const Point seed{-1, y, z};
      const Streamlines lines = tracer.trace(
          {&seed, 1}, forward({.max_length = 2, .attributes = {"velocity", "vorticity"}}));
      CHECK(distance(lines.world_points().back(), {1, y, z}) < 2e-3);
      CHECK(distance(last_value(lines, "velocity"), {1, 0, 0}) < 2e-3);
      CHECK(distance(last_value(lines, "vorticity"), {}) < 0.04);
    }
  };
  const Grid cylinder{.shape = {21, 129, 3}, .spacing = {0.1, turn / 128, 1}};
  const auto across = [](const Point& p) { return Point{std::cos(p[1]), -std::sin(p[1]), 0}; };
  Tracer tracer(device(), VectorField(cylinder, across).in_coordinates(Coordinates::cylindrical));
  check_straight(tracer, 0.5);
  tracer.set_field(
      VectorField(cylinder, across, Centering::cells).in_coordinates(Coordinates::cylindrical));
  check_straight(tracer, 0.5);

  const Grid ball{.shape = {21, 91, 128}, .origin = {0.5, 0, 0}, .spacing = {0.1, turn / 180, turn / 128}};
  const auto along_x = [](const Point& p) {
    return Point{std::sin(p[1]) * std::cos(p[2]), std::cos(p[1]) * std::cos(p[2]), -std::sin(p[2])};
  };
  tracer.set_field(VectorField(ball, along_x).in_coordinates(Coordinates::spherical));
  check_straight(tracer, 1);
  check_straight(tracer, -1);
}

TEST_CASE("a torus's section has its crossings in order, for both signs of the field") {
  // One azimuth stands for all.
  const Grid grid{.shape = {101, 1, 101}, .origin = {2, 0, -1}, .spacing = {0.02, 1, 0.02}};
  for (const double sign : {1.0, -1.0}) {
    const auto field = [sign](const Point& p) {
      return Point{-0.3 * sign * p[2], sign * p[0], 0.3 * sign * (p[0] - 3)};
    };
    Tracer tracer(device(), VectorField(grid, field).in_coordinates(Coordinates::cylindrical));
    const Line line = trace_one(tracer, {3.5, 0, 0},
                                {.section = Section{Section::phi, 0}, .max_crossings = 40});
    REQUIRE(line.points.size() == 80);
    CHECK(line.summary.forward == Reason::max_crossings);
    for (std::size_t i = 0; i < 80; ++i) {
      const double theta = 0.3 * sign * turn * (static_cast<double>(i) - (i < 40 ? 40 : 39));
      CHECK(distance(line.points[i], {3 + 0.5 * std::cos(theta), 0, 0.5 * std::sin(theta)}) < 1e-3);
    }
  }
}

TEST_CASE("a particle on a C-grid never lands") {
  const Grid grid{.shape = {21, 11, 1}};
  const auto [u, v] = on_faces(20, 10, [](double x, double y, int c) { return c == 0 ? x : -y; });
  const Mesh mesh = Mesh::view({curvilinear_block(grid.shape, scaled_by(1))});
  for (const VectorField& field : {VectorField::staggered(grid, u, v), VectorField::staggered(mesh, u, v)}) {
    Tracer tracer(device(), field);
    const Line line = trace_one(tracer, {0.001, 5, 0}, forward({.max_time = 9}));
    CHECK(line.summary.forward == Reason::max_time);
    CHECK(line.points.back()[0] == Approx(0.001 * std::exp(9)).scale(0).epsilon(0.01));
    CHECK(line.points.back()[1] == Approx(5 * std::exp(-9)).scale(0).epsilon(0.01));
  }
}

TEST_CASE("fluxes of a stream function give closed loops, also on a bent grid") {
  constexpr std::size_t cells = 12;
  const auto stream = [](double i, double j) { return std::sin(i * turn / 24) * std::sin(j * turn / 24); };
  for (const double bend : {0.0, 0.8}) {
    const Placement place = [bend](const Point& p) {
      return Point{p[0] + bend * std::sin(p[1] / 2), p[1] + bend * std::sin(p[0] / 3), 0};
    };
    const auto [u, v] = on_faces(cells, cells, [&](double x, double y, int c) {
      const Point from{x + (c == 0 ? 0 : 0.5), y - (c == 0 ? 0.5 : 0), 0};
      const Point to{x - (c == 0 ? 0 : 0.5), y + (c == 0 ? 0.5 : 0), 0};
      return (stream(to[0], to[1]) - stream(from[0], from[1])) / distance(place(from), place(to));
    });
    const Shape shape{cells + 1, cells + 1, 1};
    Tracer tracer(device(),
                  bend == 0 ? VectorField::staggered(Grid{.shape = shape}, u, v)
                            : VectorField::staggered(Mesh::view({curvilinear_block(shape, place)}), u, v));
    const Point seed = place({2.3, 6.2, 0});
    const Line line = trace_one(
        tracer, seed, forward({.section = Section{Section::y, seed[1]}, .max_crossings = 20}));
    REQUIRE(line.points.size() == 20);
    CHECK(distance(line.points.back(), seed) < 2e-3);
  }
}

TEST_CASE("lines stop exactly at spheres and thresholds, on grids and meshes, and in time") {
  const Shape shape{9, 5, 5};
  const TestMesh cells(shape, jittered(shape, 0.2), Cells::mixed);
  std::vector<float> on_grid;
  std::vector<float> on_mesh;
  for (std::size_t i = 0; i < std::size_t{9} * 5 * 5; ++i) on_grid.push_back(static_cast<float>(10 * (i % 9)));
  for (const Point& p : cells.points) on_mesh.push_back(static_cast<float>(10 * p[0]));
  const VectorField grid = VectorField(Grid{.shape = shape}, constant({1, 0, 0})).with_array("T", on_grid);
  const Point seed{3, 2.2, 2.2};
  const TraceOptions options{.stop_at = {Threshold{"T", Threshold::above, 61.5},
                                         Threshold{"T", Threshold::below, 2},
                                         Sphere{{1.5, 2.2, 2.2}, 0.01}}};
  for (const VectorField& field :
       {grid, VectorField(cells.mesh(), constant({1, 0, 0})).with_array("T", on_mesh)}) {
    Tracer tracer(device(), field);
    const Line line = trace_one(tracer, seed, options);
    CHECK(line.points.back()[0] == Approx(6.15));
    CHECK(line.points.front()[0] == Approx(1.51));
    CHECK(line.summary.forward == Reason::stop_condition);
    CHECK(line.summary.backward == Reason::stop_condition);
    CHECK(trace_one(tracer, {7, 2, 2}, options).points.size() == 1);
    check_refusal([&] { trace_one(tracer, seed, {.stop_at = {Threshold{"p"}}}); }, {"'p'"});
  }

  // The array rises by 5 a unit of time, so at the particle by 15.
  for (float& value : on_grid) value += 20;
  Tracer tracer(device(), FieldSeries({0, 4}, {grid, grid.with_array("T", on_grid)}));
  CHECK(trace_one(tracer, seed, options).points.back()[0] == Approx(3 + 31.5 / 15));
}
