// What works on a grid works on a mesh, and bad meshes are refused.

#include <algorithm>
#include <cmath>

#include "field/point_arithmetic.hpp"
#include "trace/meshes.hpp"

namespace clabi::testing {
namespace {

constexpr Shape mesh_shape{9, 9, 5};
constexpr Point mesh_axis{4, 4, 0};
constexpr Point seed_at_three{7, 4, 1.3};

Mesh jittered_mesh(Cells kind) {
  return TestMesh(mesh_shape, jittered(mesh_shape, 0.2), kind).mesh();
}

Point turned_about_axis(double angle) {
  return {4 + 3 * std::cos(angle), 4 + 3 * std::sin(angle), 1.3};
}

TEST_CASE("other integrators and fixed steps follow a circle in a mesh") {
  Tracer tracer(device(), VectorField(jittered_mesh(Cells::tetrahedra), rotation(mesh_axis)));
  const Line by_length =
      trace_one(tracer, seed_at_three,
                forward({.integrator = Integrator::rk45, .step = 0.25, .max_length = 9}));
  CHECK(by_length.summary.forward == Reason::max_length);
  CHECK(distance(by_length.points.back(), turned_about_axis(3)) < 1e-3);
  const Line by_time = trace_one(tracer, seed_at_three,
                                 {.direction = Direction::backward,
                                  .integrator = Integrator::rk2,
                                  .time_step = 0.01,
                                  .max_steps = 200,
                                  .ends_only = true});
  CHECK(by_time.summary.backward == Reason::max_steps);
  CHECK(distance(by_time.points.back(), turned_about_axis(-2)) < 1e-3);
}

TEST_CASE("a line in a mesh ends on its bounds, at a wall and at a sink") {
  using namespace detail::point_arithmetic;
  const Mesh mesh = jittered_mesh(Cells::tetrahedra);
  Tracer tracer(device(), VectorField(mesh, rotation(mesh_axis)));
  const TraceOptions bounded = forward({.bounds = Box{{4, 0, 0}, {8, 8, 4}}});
  const Line cut = trace_one(tracer, seed_at_three, bounded);
  CHECK(cut.summary.forward == Reason::left_domain);
  CHECK(distance(cut.points.back(), {4, 7, 1.3}) < 1e-3);
  CHECK(trace_one(tracer, {3, 4, 1}, bounded).summary.forward == Reason::seed_outside);
  for (const Point& outside : {Point{8.01, 4, 1}, {1e30, 0, 0}, {NAN, 1, 1}})
    CHECK(trace_one(tracer, outside, forward({})).summary.forward == Reason::seed_outside);

  tracer.set_field(VectorField(mesh, [](const Point& p) { return Point{8 - p[0], 0, 0}; }));
  CHECK(distance(trace_one(tracer, {1, 2.3, 1.3}, forward({})).points.back(), {8, 2.3, 1.3}) <
        5e-3);
  const Point sink{3.3, 4.6, 2.2};
  tracer.set_field(VectorField(mesh, [&](const Point& p) { return sink - p; }));
  const Line sunk = trace_one(tracer, seed_at_three, forward({}));
  CHECK(sunk.summary.forward == Reason::stagnant);
  CHECK(distance(sunk.points.back(), sink) < 5e-3);
}

TEST_CASE("linear cell data stays linear, up to the boundary and across hanging nodes") {
  std::vector<Mesh> meshes;
  for (const Cells kind : {Cells::hexahedra, Cells::tetrahedra, Cells::mixed, Cells::polyhedra})
    meshes.push_back(jittered_mesh(kind));
  meshes.push_back(
      TestMesh(mesh_shape, jittered(mesh_shape, 0.2), Cells::hexahedra).unshared().mesh());
  meshes.push_back(Mesh::view({curvilinear_block({5, 9, 5}, scaled_by(1)),
                               curvilinear_block({9, 17, 9}, scaled_by(0.5, {4, 0, 0}))}));
  for (const Mesh& mesh : meshes) {
    CAPTURE(&mesh - meshes.data());
    Tracer tracer(device(), VectorField(mesh, rotation(mesh_axis), Centering::cells));
    const Line line = trace_one(tracer, {7.8, 4, 0.3}, forward({.max_length = 25}));
    CHECK(line.summary.forward == Reason::max_length);
    CHECK(radius_error(line.points, mesh_axis, 3.8) < 2e-3);
  }
}

TEST_CASE("a line in a mesh ends at the face of a cell that is NaN or hidden") {
  std::vector<std::uint8_t> hidden(8);
  hidden[5] = 1;
  MeshBlock block{Grid{.shape = {9, 2, 2}}};
  const Flow flow = with_wall(constant({1, 0, 0}), 5.5);
  Tracer masked(device(), VectorField(Mesh::view({block}), flow, Centering::cells));
  const Line blocked = trace_one(masked, {0.5, 0.5, 0.5}, forward({}));
  CHECK(blocked.summary.forward == Reason::invalid_value);
  CHECK(blocked.points.back()[0] == doctest::Approx(5));
  CHECK(trace_one(masked, {6, 0.5, 0.5}, forward({})).points.back()[0] == doctest::Approx(8));
  block.hidden = hidden;
  Tracer holed(device(), VectorField(Mesh::view({block}), constant({1, 0, 0})));
  const Line left = trace_one(holed, {0.5, 0.5, 0.5}, forward({}));
  CHECK(left.summary.forward == Reason::left_domain);
  CHECK(left.points.back()[0] == doctest::Approx(5));
}

TEST_CASE("attributes are sampled in a mesh's cells") {
  const TestMesh cells(mesh_shape, jittered(mesh_shape, 0.2), Cells::mixed);
  std::vector<float> four;
  for (const auto& [x, y, z] : cells.points) {
    for (const double value : {x, y, z, x - y}) four.push_back(static_cast<float>(value));
  }
  const std::vector<float> sevens(cells.types.size(), 7);
  Tracer tracer(device(), VectorField(cells.mesh(), rotation(mesh_axis))
                              .with_array("four", four, 4)
                              .with_array("sevens", sevens, 1, Centering::cells));
  const Streamlines lines = tracer.trace(
      std::vector{seed_at_three},
      {.max_length = 6, .attributes = {"time", "speed", "vorticity", "four", "sevens"}});
  const std::vector<Point> points = lines.world_points();
  CHECK(last_value(lines, "time")[0] == doctest::Approx(2).epsilon(1e-4));
  for (std::size_t i = 0; i < points.size(); ++i) {
    CHECK(value_at(lines, "speed", i)[0] == doctest::Approx(3).epsilon(1e-3));
    CHECK(distance(value_at(lines, "vorticity", i), {0, 0, 2}) < 1e-3);
    CHECK(distance(value_at(lines, "four", i), points[i]) < 0.01);
    CHECK(std::abs(lines.attribute("four").values[4 * i + 3] - points[i][0] + points[i][1]) < 0.01);
    CHECK(value_at(lines, "sevens", i)[0] == doctest::Approx(7));
  }
}

TEST_CASE("a mesh's lines do not depend on units, or on the other seeds") {
  using namespace detail::point_arithmetic;
  const detail::Schedule schedule = each_schedule();
  const Placement place = jittered(mesh_shape, 0.2);
  const std::vector<Point> seeds = random_seeds(Grid{.shape = mesh_shape}, 300);
  const TraceOptions options = forward({.attributes = {"time"}});
  const TestMesh cells = TestMesh(mesh_shape, place, Cells::tetrahedra);
  Tracer tracer = tracer_for(VectorField(cells.unshared(1e-6).mesh(), swirl), schedule);
  const Streamlines lines = tracer.trace(seeds, options);
  CHECK(trace_one(tracer, seeds[77], options).points == lines.world_line(77));
  for (const double scale : {3e-12, 7e14}) {
    const Point shift = scale * Point{1e5, -3e4, 0};
    const TestMesh moved(
        mesh_shape, [&](const Point& i) { return shift + scale * place(i); }, Cells::tetrahedra);
    tracer.set_field(VectorField(
        moved.mesh(), [&](const Point& p) { return 1e-50 * swirl(1 / scale * (p - shift)); }));
    const Line line = trace_one(tracer, shift + scale * seeds[77], options);
    CHECK(distance(1 / scale * (line.points.back() - shift), lines.world_line(77).back()) < 1e-3);
  }
}

TEST_CASE("a bad mesh is refused by its cell") {
  const TestMesh good({3, 2, 2}, scaled_by(1), Cells::hexahedra);
  const auto refuses = [&](const auto& spoil, std::initializer_list<std::string_view> parts) {
    TestMesh bad = good;
    spoil(bad);
    check_refusal([&] { Mesh::view({good.block(), bad.block()}); }, parts);
  };
  refuses([](TestMesh& m) { m.connectivity[9] = 12; }, {"block 1: cell 1", "point 12"});
  refuses([](TestMesh& m) { m.connectivity[0] = -1; }, {"cell 0", "point -1"});
  refuses([](TestMesh& m) { m.offsets[2] = 17; }, {"cell 1", "offsets 8 and 17"});
  refuses([](TestMesh& m) { m.types[1] = CellType::wedge; }, {"cell 1 has 8 points", "wedge"});
  refuses([](TestMesh& m) { m.types[1] = CellType{99}; }, {"cell 1 has the type 99"});
  refuses(
      [](TestMesh& m) {
        m.add_cell(CellType::polyhedron, {1, 9, 0});
      },
      {"cell 2 is a polyhedron"});
  refuses([](TestMesh& m) { m.points[4][1] = NAN; }, {"point 4", "finite"});
  const VectorField field(good.mesh(), constant({1, 0, 0}));
  check_refusal([&] { field.grid(); }, {"mesh()"});
  check_refusal([&] { VectorField(good.mesh(), std::vector<float>(6)); }, {"12 points needs 36"});
  check_refusal<DeviceError>([&] { Tracer(device(), field, {.memory = 100}); },
                             {"2 cells takes", "`memory`"});
  check_refusal([&] { Tracer(device(), field).prepare({.periodic = {Periodic::detect}}); },
                {"periodic", "curvilinear"});
}

}  // namespace
}  // namespace clabi::testing
