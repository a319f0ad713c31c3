#include "io/html/page_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "field/point_arithmetic.hpp"
#include "io/bytes/base64.hpp"
#include "io/picture/scenery/outline.hpp"
#include "io/picture/scenery/walls.hpp"

namespace clabi::detail::picture {
namespace {

void add_as_floats(std::vector<std::uint32_t>& words, const Point& p) {
  for (const double x : p) words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(x)));
}

/// Multiples of the golden ratio spread evenly, whatever their number.
std::vector<std::size_t> shuffled_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), std::size_t{0});
  std::ranges::sort(numbers, {}, [](std::uint64_t number) { return number * 0x9e3779b97f4a7c15U; });
  return numbers;
}

}  // namespace

PageArrays::PageArrays(OutputFile& file, const Scene& scene) : file_(file), scene_(scene) {
  using namespace point_arithmetic;
  const Camera& camera = scene.camera;
  const Point extent = extent_of(camera.box());
  const std::optional<Plane> plane = camera.plane();
  scales_ = {camera.stretch(0), camera.stretch(1), camera.stretch(2)};
  // A flat map's heights have a unit of their own, and are left out.
  if (camera.is_map() && plane && plane->normal == Point{0, 0, 1}) scales_[2] = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) half_sides_[axis] = scales_[axis] * extent[axis] / 2;
  const double longest = std::ranges::max(half_sides_);
  scales_ = 1 / longest * scales_;
  half_sides_ = 1 / longest * half_sides_;
  const Streamlines& lines = scene.lines;
  for (const std::size_t line : shuffled_numbers(lines.size())) {
    const std::size_t first = lines.offsets()[line];
    const std::size_t count = lines.line(line).size();
    const LineSummary& summary = lines.summaries()[line];
    // With only its ends kept, a line's way between them is not known.
    const bool has_gap = count == 2 && summary.steps > 1;
    for (std::size_t i = 0; i < count; ++i) {
      order_.push_back(first + (summary.forward == Reason::not_traced ? count - 1 - i : i));
      if (has_gap || i + 1 == count) ends_.push_back(static_cast<std::uint32_t>(order_.size()));
    }
  }
}

void PageArrays::write_lines() const {
  const Transform transform = to_model(scene_.lines.to_world());
  const auto points = scene_.lines.points();
  std::vector<std::uint32_t> words;
  for (const std::size_t point : order_) add_as_floats(words, transform(points[point]));
  write("points", words);
  write("ends", ends_);
}

void PageArrays::write_values(std::string_view id, const Coloring& coloring) const {
  std::vector<std::uint32_t> words;
  for (const std::size_t point : order_)
    words.push_back(std::bit_cast<std::uint32_t>(coloring.at(point)));
  write(id, words);
}

void PageArrays::write_scenery() const {
  // More would outweigh the lines.
  constexpr std::size_t most_triangles_shown = 500'000;
  std::vector<Point> points;
  const Walls walls = walls_of(scene_);
  if (walls.triangles.size() <= most_triangles_shown) {
    for (const auto& corners : walls.triangles)
      points.insert(points.end(), corners.begin(), corners.end());
  }
  write_points(walls.is_surface ? "surface" : "walls", points);
  points.clear();
  const Outline outline = outline_of(scene_, nullptr);
  for (const auto* spans : {&outline.rim, &outline.creases}) {
    for (const Span& span : *spans) points.insert(points.end(), span.begin(), span.end());
  }
  write_points("edges", points);
}

void PageArrays::write_points(std::string_view id, std::span<const Point> world) const {
  const Transform transform = to_model({});
  std::vector<std::uint32_t> words;
  for (const Point& p : world) add_as_floats(words, transform(p));
  write(id, words);
}

void PageArrays::write(std::string_view id, std::span<const std::uint32_t> words) const {
  std::vector<std::byte> bytes(4 * words.size());
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::byte>(words[i / 4] >> (8 * (i % 4)));
  file_.write(fmt::format(R"(<script type="application/octet-stream" id="{}">)", id));
  file_.write(base64_of(bytes));
  file_.write("</script>\n");
}

Transform PageArrays::to_model(const Transform& to_world) const {
  using namespace point_arithmetic;
  Transform transform = scene_.camera.to_box(to_world);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    transform.linear[axis] = scales_[axis] * transform.linear[axis];
    transform.translation[axis] *= scales_[axis];
  }
  return transform;
}

}  // namespace clabi::detail::picture
