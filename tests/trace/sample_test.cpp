#include <cmath>

#include "trace/flows.hpp"

using namespace clabi;
using namespace clabi::testing;
using doctest::Approx;

TEST_CASE("a field gives back its values, and a tracer samples between them") {
  const Grid grid{.shape = {3, 2, 2}, .origin = {1, 0, 0}, .spacing = {2, 1, 1}};
  const std::vector<float> heights{10, 20};
  const VectorField field = VectorField(grid, [](const Point& p) {
                              return Point{p[1], p[0], 1};
                            }).with_array("height", heights, 1, Centering::cells);
  CHECK(field.positions(Centering::points).at(4) == Point{3, 1, 0});
  CHECK(field.positions(Centering::cells) == std::vector<Point>{{2, 0.5, 0.5}, {4, 0.5, 0.5}});
  CHECK(field.vectors().at(4) == Point{1, 3, 1});
  CHECK(field.arrays().at(0).name == "height");
  CHECK(field.array("height") == heights);
  check_refusal([&] { field.array("depth"); }, {"depth", "height"});

  Tracer tracer(device(), field);
  const std::vector<Point> points{{0, 0, 0}, {2.5, 0.25, 0.5}};
  const std::vector<float> velocity = tracer.sample(points);
  REQUIRE(velocity.size() == 6);
  CHECK(std::isnan(velocity[0]));
  CHECK(velocity[3] == Approx(0.25));
  CHECK(velocity[4] == Approx(2.5));
  CHECK(tracer.sample(points, "height").at(1) == Approx(12.5));
}
