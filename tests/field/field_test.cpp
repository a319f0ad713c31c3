#include "clabi/field.hpp"

#include <cmath>

#include "support/host_array.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

TEST_CASE("an error takes whatever text a std::runtime_error takes") {
  struct Text {
    operator const char*() const { return "the cause"; }
  };
  CHECK(std::string(InputError(Text{}).what()) == "the cause");
}

TEST_CASE("a grid places its points by origin, spacing and direction") {
  const Grid grid{.shape = {3, 5, 1},
                  .origin = {10, 20, 30},
                  .spacing = {2, -1, NAN},
                  .direction = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  CHECK(grid.position({1, 4, 0}) == Point{14, 22, 30});
  CHECK(grid.bounds().min == Point{10, 20, 30});
  CHECK(grid.bounds().max == Point{14, 24, 30});
}

TEST_CASE("a field keeps doubles beyond the range of a float") {
  for (const double size : {1e-200, 1.0, 1e200}) {
    const VectorField field({.shape = {2, 1, 1}}, std::vector{size, 0.0, 0.0, 0.0, -3 * size, 0.0});
    CHECK(field.at(1, 0, 0)[1] / size == doctest::Approx(-3).epsilon(1e-6));
  }
}

TEST_CASE("cell data is sampled at the centres of the cells") {
  const VectorField field(
      {.shape = {3, 2, 1}}, [](const Point& p) { return p; }, Centering::cells);
  CHECK(field.shape() == std::array<std::size_t, 3>{2, 1, 1});
  CHECK(field.at(1, 0, 0) == Point{1.5, 0.5, 0});
}

TEST_CASE("a field that cannot be is refused") {
  const std::vector<float> six(6);
  check_refusal([&] { VectorField({.shape = {2, 2, 1}}, six); }, {"needs 12 numbers", "6 were"});
  check_refusal([&] { VectorField({.shape = {2, 0, 1}}, six); }, {"no points along y"});
  check_refusal(
      [&] {
        VectorField({.shape = {2, 1, 1}, .spacing = {0, 1, 1}}, six);
      },
      {"spacing is 0 in x"});
  check_refusal(
      [&] {
        VectorField({.shape = {2, 1, 1}, .origin = {0, 0, NAN}}, six);
      },
      {"origin is nan"});
  check_refusal(
      [&] {
        VectorField({.shape = {2, 1, 1}, .direction = {{{1, 1, 0}, {0, 1, 0}, {0, 0, 1}}}}, six);
      },
      {"direction matrix"});
}

TEST_CASE("lattice seeds are the centres of equal boxes") {
  const Grid grid{.shape = {5, 9, 1}, .origin = {0, 10, 7}};
  CHECK(lattice_seeds(grid, {2, 2, 1}) ==
        std::vector<Point>{{1, 12, 7}, {3, 12, 7}, {1, 16, 7}, {3, 16, 7}});
}

TEST_CASE("random seeds fill the grid evenly, and repeat") {
  const Grid grid{.shape = {11, 3, 2}, .origin = {-5, 0, 0}};
  const std::vector<Point> seeds = random_seeds(grid, 8000);
  CHECK(seeds == random_seeds(grid, 8000));
  CHECK(seeds != random_seeds(grid, 8000, 1));
  std::array<int, 8> octants{};
  for (const auto& [x, y, z] : seeds) {
    REQUIRE((x >= -5 && x <= 5 && y >= 0 && y <= 2 && z >= 0 && z <= 1));
    ++octants.at((x < 0 ? 1U : 0U) + (y < 1 ? 2U : 0U) + (z < 0.5 ? 4U : 0U));
  }
  // Five standard deviations.
  for (const int count : octants) CHECK(std::abs(count - 1000) < 150);
}

TEST_CASE("seeds on a line or a plane reach its ends, and a single one lies in the middle") {
  using Seeds = std::vector<Point>;
  CHECK(line_seeds({0.1, 0, 7}, {0.7, 4, 7}, 2) == Seeds{{0.1, 0, 7}, {0.7, 4, 7}});
  CHECK(line_seeds({0, 0, 7}, {2, 4, 7}, 1) == Seeds{{1, 2, 7}});
  CHECK(plane_seeds({1, 1, 1}, {5, 1, 1}, {2, 1, 3}, {3, 2}) ==
        Seeds{{1, 1, 1}, {3, 1, 1}, {5, 1, 1}, {2, 1, 3}, {4, 1, 3}, {6, 1, 3}});
  check_refusal([] { line_seeds({0, 0, 0}, {NAN, 0, 0}, 2); }, {"line", "nan"});
  check_refusal([] { plane_seeds({}, {}, {}, {1U << 20U, 1U << 20U}); }, {"too many"});
}

TEST_CASE("seeds fill a sphere evenly, or a circle on a plane grid") {
  const auto within_half_the_radius = [](const Grid& grid) {
    int count = 0;
    for (const auto& [x, y, z] : sphere_seeds(grid, {1, 2, 3}, 4, 8000)) {
      const double distance = std::hypot(x - 1, y - 2, z - 3);
      REQUIRE((distance <= 4 && (grid.shape[1] > 1 || y == 2)));
      count += distance < 2 ? 1 : 0;
    }
    return count;
  };
  // Five standard deviations.
  CHECK(std::abs(within_half_the_radius({.shape = {9, 9, 9}}) - 1000) < 150);
  CHECK(std::abs(within_half_the_radius({.shape = {9, 1, 9}}) - 2000) < 200);
  check_refusal([] { sphere_seeds({}, {}, -1, 5); }, {"radius is -1"});
}

TEST_CASE("a host array keeps its contents as it grows") {
  detail::HostArray<std::size_t> array;
  for (std::size_t count = 1; count < 3'000'000; count *= 3) {
    std::size_t next = array.size();
    for (std::size_t& value : array.extend(count)) value = next++;
  }
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < array.size(); ++i) wrong += array.span()[i] != i ? 1U : 0U;
  CHECK(wrong == 0);
}
