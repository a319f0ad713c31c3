#include "io/picture/page/drawing.hpp"

#include <algorithm>
#include <array>

#include "support/platform/encoding.hpp"
#include "support/text.hpp"

namespace clabi::detail::picture {
namespace {

/// A character's width in ems, for DejaVu Sans. The other usual fonts are narrower.
double width_of(char32_t code) {
  // East Asian scripts begin at U+3000.
  if (code >= 0x80) return code < 0x3000 ? 0.8 : 1;
  const auto byte = static_cast<char>(code);
  const std::string_view character(&byte, 1);
  if (contains(" .,:;'|/()[]fijlrtI", character)) return 0.35;
  if (contains("mwMW@%", character)) return 0.95;
  return byte >= 'A' && byte <= 'Z' ? 0.72 : 0.636;
}

}  // namespace

void Rectangle::include(Spot spot) {
  min = {std::min(min.x, spot.x), std::min(min.y, spot.y)};
  max = {std::max(max.x, spot.x), std::max(max.y, spot.y)};
}

bool Rectangle::overlaps(const Rectangle& other) const {
  return min.x < other.max.x && other.min.x < max.x && min.y < other.max.y && other.min.y < max.y;
}

Color mixed(Color from, Color to, double part) {
  Color color = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const double level = std::lerp(from >> shift & 0xffU, to >> shift & 0xffU, part);
    color |= static_cast<Color>(std::lround(level)) << shift;
  }
  return color;
}

double lightness_of(Color color) {
  return (0.3 * (color >> 16U & 0xffU) + 0.59 * (color >> 8U & 0xffU) + 0.11 * (color & 0xffU)) /
         255;
}

Spot Label::size() const {
  double width = 0;
  for (const char32_t code : characters_of(text)) width += width_of(code) * font_size;
  return is_turned ? Spot{font_size, width} : Spot{width, font_size};
}

Rectangle Label::bounds() const { return {centre - 0.5 * size(), centre + 0.5 * size()}; }

Spot Label::origin() const {
  if (is_turned) return centre + Spot{half_digit, 0};
  const double side = anchor == Anchor::start ? -0.5 : anchor == Anchor::end ? 0.5 : 0;
  return centre + Spot{side * size().x, half_digit};
}

PageSize::PageSize(const std::array<std::size_t, 2>& width_and_height)
    : pixels{static_cast<double>(width_and_height[0]), static_cast<double>(width_and_height[1])} {
  constexpr double usual_area = 660 * 520;
  // Text stays legible on a small page, unless that would leave no room for the plot.
  const double legible = std::min({0.85, pixels.x / 320, pixels.y / 200});
  points = 1 / std::max(std::sqrt(pixels.x * pixels.y / usual_area), legible) * pixels;
}

void Drawing::set_image(Image image) {
  bounds_.include(image.place.min);
  bounds_.include(image.place.max);
  image_ = std::move(image);
  under_image_ = shapes_.size();
}

void Drawing::stroke(std::span<const Spot> path, Color color, double width, Pen pen) {
  shapes_.push_back({spots_.size(), path.size(), pen, color, width});
  spots_.insert(spots_.end(), path.begin(), path.end());
  for (const Spot spot : path) bounds_.include(spot);
}

void Drawing::line(Spot from, Spot to, Color color, double width) {
  stroke(std::array{from, to}, color, width);
}

void Drawing::add(Label label) {
  bounds_.include(label.bounds().min);
  bounds_.include(label.bounds().max);
  labels_.push_back(std::move(label));
}

bool Drawing::has_room_for(const Label& label) const {
  const Spot gap{3, 0};
  const Rectangle room{label.bounds().min - gap, label.bounds().max + gap};
  return std::ranges::none_of(labels_,
                              [&](const Label& other) { return other.bounds().overlaps(room); });
}

std::span<const Spot> Drawing::path_of(const Shape& shape) const {
  return std::span(spots_).subspan(shape.first_spot, shape.spot_count);
}

Rectangle Drawing::page() const {
  constexpr double margin = 8;
  if (size_) {
    const Spot needed = bounds_.size() + Spot{2 * margin, 2 * margin};
    const Spot half =
        0.5 * std::max(needed.x / size_->pixels.x, needed.y / size_->pixels.y) * size_->pixels;
    const Spot centre = 0.5 * (bounds_.min + bounds_.max);
    return {centre - half, centre + half};
  }
  return {{std::floor(bounds_.min.x - margin), std::floor(bounds_.min.y - margin)},
          {std::ceil(bounds_.max.x + margin), std::ceil(bounds_.max.y + margin)}};
}

}  // namespace clabi::detail::picture
