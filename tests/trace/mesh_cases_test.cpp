// Meshes on which other tracers lose lines. Every linear cell holds a linear flow exactly.

#include <cmath>
#include <numbers>

#include "field/point_arithmetic.hpp"
#include "trace/meshes.hpp"

namespace clabi::testing {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

Line line_in(const Mesh& mesh, const Flow& flow, const Point& seed,
             const TraceOptions& options = {}) {
  Tracer tracer(device(), VectorField(mesh, flow));
  return trace_one(tracer, seed, forward(options));
}

/// Gives the greatest distance of a line from the ray that starts at its seed.
double distance_from_ray(std::span<const Point> points, const Point& seed, const Point& direction) {
  using namespace detail::point_arithmetic;
  double worst = 0;
  for (const Point& p : points) {
    const double away = norm(cross(p - seed, direction)) / norm(direction);
    worst = away <= worst ? worst : away;
  }
  return worst;
}

void check_straight_to(const Mesh& mesh, const Point& seed, const Point& end,
                       double tolerance = 1e-4) {
  using namespace detail::point_arithmetic;
  const Line line = line_in(mesh, constant(end - seed), seed);
  REQUIRE(line.summary.forward == Reason::left_domain);
  CHECK(distance(line.points.back(), end) < tolerance);
  CHECK(distance_from_ray(line.points, seed, end - seed) < tolerance);
}

/// The first index is the radius, and the second goes round in 64 cells.
Placement polar(double first_radius, double radius_step, double turn) {
  return [=](const Point& i) {
    const double radius = first_radius + radius_step * i[0];
    return Point{radius * std::cos(turn * i[1] / 64), radius * std::sin(turn * i[1] / 64),
                 i[2] / 4};
  };
}

TEST_CASE("a line crosses an O-grid's seam and closes, in either handedness") {
  for (const std::size_t layers : {1U, 3U}) {
    for (const double sign : {1, -1}) {
      for (const std::size_t columns : {65U, 64U}) {
        CAPTURE(layers);
        CAPTURE(sign);
        CAPTURE(columns);
        const Placement place = polar(1, 0.125, sign * (whole_turn - 1e-6));
        const Mesh mesh = Mesh::view({curvilinear_block({9, columns, layers}, place)});
        TraceOptions options{.max_length = 30, .stop_at_loops = true};
        if (columns == 64) options.periodic[1] = Periodic::detect;
        const Line line = line_in(mesh, rotation({}), {1.5, 0, 0}, options);
        CHECK(line.summary.forward == Reason::closed_loop);
        CHECK(length_of(line.points) == doctest::Approx(1.5 * whole_turn).epsilon(1e-3));
        CHECK(radius_error(line.points, {}, 1.5) < 1e-4);
      }
    }
  }
}

TEST_CASE("a line runs straight through a polar grid's collapsed cells") {
  for (const std::size_t layers : {1U, 3U}) {
    CAPTURE(layers);
    const Mesh mesh = Mesh::view({curvilinear_block({9, 65, layers}, polar(0, 0.125, whole_turn))});
    const double z = layers > 1 ? 0.1 : 0;
    for (const double y : {0.0, 1e-6, 1e-4}) check_straight_to(mesh, {-0.99, y, z}, {1, y, z});
    check_straight_to(mesh, {-1, 0, z}, {1, 0, z});
  }
}

TEST_CASE("constant flow is straight in every shape of cell, from every vertex") {
  using namespace detail::point_arithmetic;
  const Shape shape{6, 6, 6};
  for (const Cells kind : {Cells::hexahedra, Cells::tetrahedra, Cells::wedges, Cells::pyramids,
                           Cells::polyhedra, Cells::mixed}) {
    // With no jitter, these flows run along edges and through vertices.
    for (const double jitter : {0.0, 0.2}) {
      const TestMesh cells(shape, jittered(shape, jitter), kind);
      const Mesh mesh = cells.mesh();
      Tracer tracer(device(), VectorField(mesh, constant({})));
      for (const Point& flow : {Point{1, 0, 0}, {1, 1, 1}, {0, -1, 1}, {0.8, -0.31, 0.47}}) {
        INFO("cells ", static_cast<int>(kind), ", jitter ", jitter, ", flow ", flow[0], " ",
             flow[1]);
        tracer.set_field(VectorField(mesh, constant(flow)));
        const Streamlines lines = tracer.trace(cells.points, forward({}));
        std::size_t others = 0;
        double astray = 0;
        double missing = 0;
        for (std::size_t i = 0; i < lines.size(); ++i) {
          const Point& seed = cells.points[i];
          const Line line = line_of(lines, i);
          others += line.summary.forward != Reason::left_domain ? 1 : 0;
          if (line.points.empty()) continue;
          double time = INFINITY;
          for (std::size_t a = 0; a < 3; ++a)
            if (flow[a] != 0) time = std::min(time, ((flow[a] > 0 ? 5 : 0) - seed[a]) / flow[a]);
          astray = std::max(astray, distance_from_ray(line.points, seed, flow));
          missing = std::max(missing, distance(line.points.back(), seed + time * flow));
        }
        CHECK(others == 0);
        CHECK(astray < 2e-3);
        // An oblique line meets the wall farther from its place than it has strayed.
        CHECK(missing < 3e-3);
      }
    }
  }
}

TEST_CASE("a line crosses hanging nodes, either way") {
  const Mesh mesh = Mesh::view({curvilinear_block({3, 3, 3}, scaled_by(0.5)),
                                curvilinear_block({17, 17, 17}, scaled_by(1.0 / 16, {1, 0, 0}))});
  check_straight_to(mesh, {0.1, 0.3, 0.3}, {2, 0.49, 0.3});
  check_straight_to(mesh, {1.9, 0.5, 0}, {0, 0.5, 0});
}

TEST_CASE("a line crosses from warped quads to the triangles on their points") {
  const Placement place = jittered({5, 5, 5}, 0.2);
  const TestMesh left({3, 5, 5}, place, Cells::hexahedra);
  const TestMesh right(
      {3, 5, 5},
      [&](Point i) {
        return place({i[0] + 2, i[1], i[2]});
      },
      Cells::tetrahedra);
  const Mesh mesh = Mesh::view({left.block(), right.block()});
  for (int i = 0; i < 12; ++i) {
    const double y = 0.3 + 0.29 * i;
    check_straight_to(mesh, {0, y, 1.45}, {4, y, 2.6}, 1e-3);
    check_straight_to(mesh, {4, y, 1.45}, {0, y, 2.6}, 1e-3);
  }
}

TEST_CASE("a line ends at a real gap") {
  const Mesh mesh = Mesh::view({curvilinear_block({3, 3, 3}, scaled_by(0.5)),
                                curvilinear_block({3, 3, 3}, scaled_by(0.5, {1.05, 0, 0}))});
  check_straight_to(mesh, {0.1, 0.3, 0.3}, {1, 0.39, 0.3});
}

TEST_CASE("a line gets through thin sheared layers far from the origin") {
  for (const double turn : {0.0, 0.5}) {
    CAPTURE(turn);
    const auto turned = [&](double x, double y, double z) {
      return Point{x * std::cos(turn) - y * std::sin(turn), x * std::sin(turn) + y * std::cos(turn),
                   z};
    };
    const Mesh mesh = Mesh::view({curvilinear_block({11, 40, 3}, [&](const Point& i) {
      const double height = 1e-6 * (std::pow(1.3, i[1]) - 1) / 0.3;
      return turned(i[0] + 3 * height, 5 + height, i[2]);
    })});
    const Line line = line_in(mesh, constant(turned(1, 1e-5, 0)), turned(0.01, 5 + 5e-7, 0.5));
    REQUIRE(line.summary.forward == Reason::left_domain);
    CHECK(distance(line.points.back(), turned(10.0003, 5.0001, 0.5)) < 1e-5);
  }
}

TEST_CASE("a line crosses cells that share no points") {
  for (const Cells kind : {Cells::hexahedra, Cells::tetrahedra}) {
    const TestMesh cells({6, 6, 6}, jittered({6, 6, 6}, 0.2), kind);
    for (const double noise : {0.0, 1e-6})
      check_straight_to(cells.unshared(noise).mesh(), {0.1, 0.7, 4.2}, {5, 3.9, 1.3}, 1e-3);
  }
}

TEST_CASE("a line crosses ghost cells that no flag marks") {
  const Placement place = jittered({7, 4, 4}, 0.2);
  const TestMesh left({5, 4, 4}, place, Cells::tetrahedra);
  const TestMesh right(
      {5, 4, 4},
      [&](Point i) {
        return place({i[0] + 2, i[1], i[2]});
      },
      Cells::tetrahedra);
  const Mesh mesh = Mesh::view({left.block(), right.block()});
  check_straight_to(mesh, {0, 0.4, 1.45}, {6, 2.2, 2.6}, 1e-3);
  Heard heard;
  line_in(mesh, constant({1, 0, 0}), {0, 1, 1}, heard.listening({}));
  CHECK(heard.text == "");
}

TEST_CASE("cells of a lower dimension are passed over, with a note") {
  TestMesh cells({4, 4, 4}, scaled_by(1), Cells::tetrahedra);
  cells.add_cell(CellType::triangle, {1, 5, 21});
  cells.add_cell(CellType{3}, {0, 1});
  const Mesh mesh =
      Mesh::view({curvilinear_block({1, 4, 4}, scaled_by(1, {2, 0, 0})), cells.block()});
  Heard heard;
  const Line line = line_in(mesh, constant({1, 0, 0}), {0, 0.7, 0.2}, heard.listening({}));
  CHECK(distance(line.points.back(), {3, 0.7, 0.2}) < 1e-5);
  CHECK(heard.text.starts_with("cells_passed_over: lines pass over 11 cells"));
}

TEST_CASE("tangled cells are counted in a warning, and hold no line for ever") {
  for (const Cells kind : {Cells::hexahedra, Cells::tetrahedra}) {
    const auto place = [](const Point& i) {
      return i == Point{2, 2, 2} ? Point{3.3, 2.1, 2.2} : i;
    };
    Tracer tracer(device(),
                  VectorField(TestMesh({6, 5, 5}, place, kind).mesh(), constant({1, 0, 0})));
    Heard heard;
    const Streamlines lines = tracer.trace(plane_seeds({0, 1, 1}, {0, 3, 1}, {0, 1, 3}, {12, 12}),
                                           forward(heard.listening({})));
    CHECK(heard.text.find("tangled_cells: the mesh has ") != std::string::npos);
    for (const LineSummary& line : lines.summaries()) CHECK(line.forward != Reason::max_steps);
  }
}

TEST_CASE("a seed on the corner of eight blocks gives one line") {
  std::vector<MeshBlock> blocks;
  for (const Point& origin :
       lattice_seeds(Grid{.shape = {3, 3, 3}, .origin = {-0.5, -0.5, -0.5}}, {2, 2, 2}))
    blocks.push_back({Grid{.shape = {3, 3, 3}, .origin = origin, .spacing = {0.5, 0.5, 0.5}}});
  check_straight_to(Mesh::view(blocks), {1, 1, 1}, {2, 0.3, 1.4});
}

Mesh unit_sphere() {
  return Mesh::view({curvilinear_block({33, 65, 1}, [](const Point& i) {
    const double down = whole_turn * i[0] / 64;
    const double round = whole_turn * i[1] / 64;
    return Point{std::sin(down) * std::cos(round), std::sin(down) * std::sin(round),
                 std::cos(down)};
  })});
}

TEST_CASE("a line goes round a sphere's surface") {
  const Line line =
      line_in(unit_sphere(), rotation({}), {std::sqrt(0.75), 0, 0.5}, {.stop_at_loops = true});
  CHECK(line.summary.forward == Reason::closed_loop);
  CHECK(length_of(line.points) == doctest::Approx(whole_turn * std::sqrt(0.75)).epsilon(0.005));
}

TEST_CASE("a line comes to rest where a surface's flow meets, though it is zero in no cell") {
  const Mesh sphere = unit_sphere();
  for (const Point& pole : {Point{0, 0, 1}, {1, 0, 0}, {0.48, 0.6, 0.64}}) {
    const Line line = line_in(sphere, constant(pole), {-0.6, 0.64, -0.48});
    CHECK(line.summary.forward == Reason::stagnant);
    CHECK(distance(line.points.back(), pole) < 0.08);
  }
}

TEST_CASE("a line goes round a cube's sides") {
  TestMesh sides;
  for (const double z : {-1, 1}) {
    for (const auto& [x, y] : {std::pair{1.0, 1.0}, {-1, 1}, {-1, -1}, {1, -1}})
      sides.add_point({x, y, z});
  }
  sides.add_cell(CellType::quad, {0, 1, 5, 4});
  sides.add_cell(CellType::quad, {1, 5, 6, 2});
  sides.add_cell(CellType::polygon, {2, 3, 7, 6});
  sides.add_cell(CellType::triangle, {3, 0, 4});
  sides.add_cell(CellType::triangle, {3, 7, 4});
  const Line line =
      line_in(sides.mesh(), rotation({}), {1, 0.2, 0.3}, {.max_length = 20, .stop_at_loops = true});
  CHECK(line.summary.forward == Reason::closed_loop);
  CHECK(length_of(line.points) == doctest::Approx(8).epsilon(1e-3));
}

}  // namespace
}  // namespace clabi::testing
