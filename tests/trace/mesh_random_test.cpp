// Seeded random meshes and flows against float64, on each schedule and each driver.

#include <cmath>
#include <random>

#include "trace/meshes.hpp"

namespace clabi::testing {
namespace {

/// The flow is never slower than 0.4, and turns much within a cell.
Flow random_waves(std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::array<double, 12> k{};
  for (double& number : k) number = static_cast<double>(engine() % 2000) / 1000 - 1;
  return [=](const Point& p) {
    const auto wave = [&](std::size_t i) {
      return std::sin(k[i] * p[0] + k[i + 1] * p[1] + k[i + 2] * p[2] + 3 * k[i + 3]);
    };
    return Point{1 + 0.6 * wave(0), 0.7 * wave(4), 0.7 * wave(8)};
  };
}

TEST_CASE("lines in random meshes end where and when float64's do") {
  const detail::Schedule schedule = each_schedule();
  const Shape shape{6, 5, 5};
  const std::vector<Point> seeds =
      random_seeds(Grid{.shape = {2, 3, 3}, .origin = {0, 1, 1}}, runs_on("Oclgrind") ? 6 : 20);
  std::uint64_t seed = 0;
  for (const Cells kind : {Cells::hexahedra, Cells::tetrahedra, Cells::mixed}) {
    CAPTURE(static_cast<int>(kind));
    const Placement place = jittered(shape, 0.2, ++seed);
    const TestMesh cells(shape, place, kind);
    const Flow flow = random_waves(seed);
    const Mesh mesh =
        kind == Cells::hexahedra ? Mesh::view({curvilinear_block(shape, place)}) : cells.mesh();
    const Streamlines lines = tracer_for(VectorField(mesh, flow), schedule)
                                  .trace(seeds, forward({.max_length = 3, .attributes = {"time"}}));
    ReferenceTracer reference(cells, flow);
    std::size_t compared = 0;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const auto end = reference.trace(seeds[i], 3, 300);
      CHECK(lines.summaries()[i].forward == (end ? Reason::max_length : Reason::left_domain));
      if (!end) continue;
      ++compared;
      CHECK(distance(lines.world_line(i).back(), end->point) < 1e-3);
      CHECK(value_at(lines, "time", lines.offsets()[i + 1] - 1)[0] ==
            doctest::Approx(end->time).epsilon(1e-3));
    }
    CHECK(compared >= seeds.size() / 2);
  }
}

TEST_CASE("cells of random points hang no kernel, and give no point outside their box") {
  const detail::Schedule schedule = each_schedule();
  std::mt19937_64 engine(2);
  for (const Cells kind : {Cells::tetrahedra, Cells::mixed}) {
    TestMesh cells({4, 3, 3}, jittered({4, 3, 3}, 0.2), kind);
    for (int& node : cells.connectivity)
      if (engine() % 4 == 0) node = static_cast<int>(engine() % cells.points.size());
    const Streamlines lines =
        tracer_for(VectorField(cells.mesh(), random_waves(9)), schedule)
            .trace(random_seeds(Grid{.shape = {4, 3, 3}}, 8),
                   forward({.max_length = 4, .max_steps = 60, .attributes = {"time"}}));
    REQUIRE(lines.points().size() > 8);
    for (const Point& p : lines.world_points()) CHECK(distance(p, {1.5, 1, 1}) < 3);
  }
}

}  // namespace
}  // namespace clabi::testing
