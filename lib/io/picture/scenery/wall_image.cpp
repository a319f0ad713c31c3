#include "io/picture/scenery/wall_image.hpp"

#include <algorithm>

#include "field/point_arithmetic.hpp"
#include "field/seeds/patches.hpp"

namespace clabi::detail::picture {

WallImage::WallImage(const Walls& walls, const Camera& camera, const Box& domain)
    : is_opaque_(walls.is_surface) {
  using namespace point_arithmetic;
  if (walls.triangles.empty()) return;
  image_ = Image(camera.plot(), camera.density());
  nearness_.assign(image_.pixels.size(), -HUGE_VALF);
  const Transform to_page = camera.projection();
  const Point slack = 1e-4 * extent_of(domain);
  const Box room{domain.min - slack, domain.max + slack};
  for (const std::array<Point, 3>& corners : walls.triangles) {
    const std::array p{to_page(corners[0]), to_page(corners[1]), to_page(corners[2])};
    // On the page y runs down, which mirrors the normal.
    const Point normal = cross(p[2] - p[0], p[1] - p[0]);
    if (!(normal[2] > 0 || (is_opaque_ && normal[2] < 0))) continue;
    constexpr Point light{-0.4, -0.7, 0.59};
    const double lit = 0.5 + std::copysign(0.5, normal[2]) * dot(normal, light) / norm(normal);
    const Color color = mixed(0x9c9ca1, 0xf0f0f2, std::clamp(lit, 0.0, 1.0));
    image_.for_each_pixel_in(
        {{{p[0][0], p[0][1]}, {p[1][0], p[1][1]}, {p[2][0], p[2][1]}}},
        [&](std::size_t pixel, const Point& weights) {
          const auto nearness = static_cast<float>(dot(weights, {p[0][2], p[1][2], p[2][2]}));
          if (nearness <= nearness_[pixel]) return;
          const Point world =
              weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
          if (!overlap({world, world}, room)) return;
          nearness_[pixel] = nearness;
          image_.set(pixel, color);
        });
  }
  // Many steps stand for a curved wall, which their edges would blacken.
  constexpr std::size_t few_triangles = 10'000;
  if (walls.are_steps && walls.triangles.size() <= few_triangles) draw_edges();
}

void WallImage::draw_edges() {
  constexpr Color edge = 0x85858b;
  constexpr float least_step = 3;
  // Each pixel is compared with later ones, which are not yet changed.
  for (std::size_t i = 0; i + image_.columns < nearness_.size(); ++i) {
    const auto differs = [&](std::size_t other) {
      return image_.pixels[other] != image_.pixels[i] ||
             std::abs(nearness_[other] - nearness_[i]) > least_step;
    };
    const bool is_last_column = (i + 1) % image_.columns == 0;
    if (differs(i + image_.columns) || (!is_last_column && differs(i + 1))) image_.set(i, edge);
  }
}

bool WallImage::hides(Spot spot, double nearness) const {
  if (nearness_.empty()) return false;
  // A line that runs along a wall stays in sight, even where that is seen nearly edge on.
  constexpr double margin = 3;
  constexpr std::array<Spot, 4> offsets{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  return std::ranges::all_of(offsets, [&](Spot offset) {
    const auto [x, y] = image_.in_pixels(spot + 0.6 * offset);
    const bool is_inside = x >= 0 && y >= 0 && x < static_cast<double>(image_.columns) &&
                           y < static_cast<double>(image_.rows);
    return is_inside &&
           nearness_[static_cast<std::size_t>(y) * image_.columns + static_cast<std::size_t>(x)] >
               nearness + margin;
  });
}

}  // namespace clabi::detail::picture
