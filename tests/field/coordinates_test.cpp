#include "field/coordinates.hpp"

#include <cmath>

#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::detail;

namespace {

/// Classifies the points place(i, j) of a 4 x 3 lattice.
GridFit fit_of(const std::function<Point(double, double)>& place) {
  const CoordinateArray points{{"x", "y", "z"}, {4, 3}, {0, 1}, [&](const NumberSink& sink) {
                                 // Runs may come in any order.
                                 for (int j = 2; j >= 0; --j) {
                                   for (int i = 0; i < 4; ++i)
                                     sink(3 * (std::size_t(i) + 4 * std::size_t(j)), place(i, j));
                                 }
                               }};
  return classify_coordinates({&points, 1});
}

}  // namespace

TEST_CASE("coordinates are uniform, rectilinear or curvilinear") {
  const GridFit uniform = fit_of([](double i, double j) { return Point{7, 2 - j, i / 2}; });
  CHECK(uniform.kind == GridKind::uniform);
  CHECK((!uniform.lines[0].index && uniform.lines[0].values == std::vector<double>{7}));
  CHECK((uniform.lines[1].index == 1U && uniform.lines[1].values == std::vector<double>{2, 1, 0}));
  CHECK(uniform.lines[2].index == 0U);
  CHECK(fit_of([](double i, double j) {
          return Point{i * i, j, 0};
        }).kind == GridKind::rectilinear);

  const GridFit sheared = fit_of([](double i, double j) { return Point{i + j / 100, j, 0}; });
  CHECK(sheared.kind == GridKind::curvilinear);
  CHECK(sheared.evidence == "point (0, 2) has x = 0.02, where a grid along the axes would have 0");
  // Each coordinate of this turned plane varies along one index, but x and y share theirs.
  CHECK(fit_of([](double i, double j) { return Point{i, i, j}; }).kind == GridKind::curvilinear);
}

TEST_CASE("noise does not bend a grid, and a thin axis is not taken for noise") {
  const GridFit noisy = fit_of([](double i, double j) { return Point{i + 1e-4 * j, j, 1e-9 * i}; });
  CHECK(noisy.kind == GridKind::uniform);
  CHECK(!noisy.lines[2].index);
  CHECK(fit_of([](double i, double j) { return Point{i, 1e-9 * j, 0}; }).lines[1].index == 1U);
  testing::check_refusal(
      [] { fit_of([](double i, double j) {
             return Point{i * j == 2 ? std::nan("") : i, j, 0};
           }); },
      {"point (1, 2) has x = nan", "finite"});
}
