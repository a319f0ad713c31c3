// Maps and Lyapunov exponents. What the tool draws is measured in tests/tools/test_picture*.py.

#include "clabi/io/picture.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "clabi/io/write.hpp"
#include "field/storage.hpp"
#include "io/picture/maps.hpp"
#include "io/picture/scenery/sheet.hpp"
#include "support/testing.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

namespace picture = detail::picture;

// A program may pass it by name, which an overload would break.
static_assert(std::is_function_v<decltype(write_picture)>);

constexpr Box whole_globe{{-180, -90, 0}, {180, 90, 0}};
/// Small images keep these tests quick.
constexpr std::array<std::size_t, 2> small_page{320, 200};

/// Gives a map's field, with this unit for its vectors.
VectorField on_a_map(const std::string& speed_unit = "") {
  const Grid grid{.shape = {2, 2, 1}, .origin = {140, -30, 0}, .spacing = {80, 60, 1}};
  const VectorField field(grid, [](const Point&) { return Point{1, 0, 0}; });
  detail::Support support = detail::FieldAccess::data(field);
  support.unit_names.speed = speed_unit;
  support.seconds = 1;
  return detail::FieldAccess::make(support, Centering::points, detail::vectors_of(field))
      .in_coordinates(Coordinates::lonlat);
}

/// Gives one line, whose attribute "speed" is its x.
Streamlines line_through(const std::vector<LocalPoint>& points) {
  Streamlines lines;
  detail::LineData& data = detail::FieldAccess::recycle(lines);
  std::ranges::copy(points, data.points.extend(points.size()).begin());
  data.offsets.extend(1)[0] = points.size();
  const auto steps = static_cast<std::uint32_t>(points.size() - 1);
  data.summaries.extend(1)[0] = {0, steps, Reason::max_steps, Reason::not_traced};
  data.attributes.push_back({"speed", 1, {}});
  for (const LocalPoint& p : points) data.attributes[0].values.extend(1)[0] = p[0];
  return lines;
}

picture::Color color_on_sheet(const picture::Scene& scene, const picture::Sheet& sheet,
                              const Point& place) {
  const auto [x, y] = sheet.image.in_pixels(scene.camera.spot_of(place));
  return sheet.image
      .pixels[static_cast<std::size_t>(y) * sheet.image.columns + static_cast<std::size_t>(x)];
}

void check_labels(const std::filesystem::path& svg, std::initializer_list<std::string> labels) {
  const std::string text = testing::read_text(svg);
  for (const std::string& label : labels)
    CHECK_MESSAGE(detail::contains(text, '>' + label + '<'), label);
}

TEST_CASE("a line on a map is broken where it crosses the seam, in either direction") {
  const Streamlines parts =
      picture::wrapped_lines(line_through({{530, 0, 0}, {570, 20, 0}, {520, 70, 0}}), whole_globe);
  REQUIRE(parts.size() == 3);
  CHECK(parts.world_line(0) == std::vector<Point>{{170, 0, 0}, {180, 5, 0}});
  CHECK(parts.world_line(1) == std::vector<Point>{{-180, 5, 0}, {-150, 20, 0}, {-180, 50, 0}});
  CHECK(parts.world_line(2) == std::vector<Point>{{180, 50, 0}, {160, 70, 0}});
  CHECK(parts.attribute("speed").values[1] == doctest::Approx(540));
}

TEST_CASE("a line that jumps across a pole is not joined there") {
  const Streamlines parts = picture::wrapped_lines(
      line_through({{30, 80, 0}, {30, 89, 0}, {210, 89, 0}, {210, 80, 0}}), whole_globe);
  REQUIRE(parts.size() == 2);
  CHECK(parts.world_line(1) == std::vector<Point>{{-150, 89, 0}, {-150, 80, 0}});
}

TEST_CASE("a regional map's degrees of longitude shrink with the cosine of its latitude") {
  const picture::Request options({.field = on_a_map()});
  const auto aspect = [&](const Box& domain) {
    const picture::Spot size = picture::Scene({}, domain, options).camera.plot().size();
    return size.x / size.y;
  };
  CHECK(aspect({{0, 55, 0}, {10, 65, 0}}) == doctest::Approx(0.5));
  CHECK(aspect({{0, 30, 0}, {358, 90, 0}}) == doctest::Approx(6));
}

TEST_CASE("a map's ticks name their sides, and its colour bar has the field's unit") {
  const testing::ScratchFolder folder;
  const auto path = folder.path() / "p.svg";
  const Streamlines line = line_through({{170, 0, 0}, {200, 10, 0}});
  write_picture(path, line, {{140, -30, 0}, {220, 30, 0}}, {.field = on_a_map("m/s")});
  check_labels(path, {"160°E", "180°", "160°W", "20°S", "0°", "20°N", "speed (m/s)"});
}

TEST_CASE("land is shaded on a global grid, and across its seam") {
  const Grid grid{.shape = {12, 7, 1}, .origin = {0, -90, 0}, .spacing = {30, 30, 1}};
  const VectorField field(grid, [](const Point& p) {
    return Point{p[0] == 0 && p[1] == 30 ? NAN : 1, 0, 0};
  });
  const picture::Request options(
      {.field = field.in_coordinates(Coordinates::lonlat), .picture_size = small_page});
  const picture::Scene scene({}, options.field.value().bounds(), options);
  const picture::Sheet sheet = picture::sheet_of(scene);
  for (const double longitude : {10, 350})
    CHECK(color_on_sheet(scene, sheet, {longitude, 30, 0}) != 0);
  for (const double longitude : {20, 340})
    CHECK(color_on_sheet(scene, sheet, {longitude, 30, 0}) == 0);
}

TEST_CASE("a curvilinear map's hidden cells are land, but what lies beyond its edge is not") {
  std::vector<Point> points;
  for (const double y : {0, 10}) {
    for (const double x : {0, 10, 20, 30}) points.push_back({x + y, y, 0});
  }
  const std::vector<std::uint8_t> hidden{0, 1, 0};
  const Mesh mesh = Mesh::view(
      {MeshBlock{CurvilinearGrid{{4, 2, 1}, std::span<const Point>(points)}, std::span(hidden)}});
  const VectorField field(mesh, [](const Point&) { return Point{1, 0, 0}; });
  const picture::Request options(
      {.field = field.in_coordinates(Coordinates::lonlat), .picture_size = small_page});
  const picture::Scene scene({}, mesh.bounds(), options);
  const picture::Sheet sheet = picture::sheet_of(scene);
  CHECK(color_on_sheet(scene, sheet, {20, 5, 0}) != 0);
  CHECK(color_on_sheet(scene, sheet, {10, 5, 0}) == 0);
  CHECK(color_on_sheet(scene, sheet, {2, 8, 0}) == 0);
}

TEST_CASE("a volume of exponents shows its middle layer, and says so") {
  const testing::ScratchFolder folder;
  FtleField field{{.shape = {2, 2, 3}, .spacing = {1, 1, 0.25}},
                  {9, 9, 9, 9, 20, 60, 20, 60, 9, 9, 9, 9}};
  for (const char* name : {"p.svg", "p.html"}) {
    write_ftle_picture(folder.path() / name, field,
                       {.field = on_a_map(), .picture_size = small_page});
    check_labels(folder.path() / name, {"the middle layer of 3, at z = 0.25", "FTLE (1/s)", "40"});
  }
}

TEST_CASE("exponents that cannot be written leave the old file whole") {
  const testing::ScratchFolder folder;
  const auto path = folder.write("f.vti", "old");
  FtleField field{{.shape = {3, 1, 1}}, {1, 2}};
  testing::check_refusal([&] { write_ftle(path, field); }, {"2 exponents", "3 points"});
  field.values.push_back(3);
  testing::check_refusal([&] { write_ftle(folder.path() / "f.csv", field); }, {".vti or .npz"});
  field.grid.coordinates[0] = {0, 1, 5};
  testing::check_refusal([&] { write_ftle(path, field); }, {"unevenly spaced along x", ".npz"});
  CHECK(testing::read_text(path) == "old");
}

}  // namespace
}  // namespace clabi
