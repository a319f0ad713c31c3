#include <algorithm>

#include "io/bytes/base64.hpp"
#include "io/picture/page/drawing.hpp"

namespace clabi::detail::picture {
namespace {

/// Where a row of pixels meets an edge of a triangle.
struct RowEnd {
  double x;
  std::array<double, 3> weights{};
};

/// Gives the first and the end of the pixels whose centres lie from `low` to `high`.
std::pair<std::size_t, std::size_t> pixels_between(double low, double high, std::size_t count) {
  const auto held = [&](double index) {
    return static_cast<std::size_t>(std::fmin(std::fmax(index, 0), static_cast<double>(count)));
  };
  return {held(std::ceil(low - 0.5)), held(std::floor(high + 0.5))};
}

/// A BMP file is far larger than a PNG, but needs no library.
std::string bmp_of(const Image& image) {
  constexpr std::size_t file_header_size = 14;
  constexpr std::size_t header_size = 122;
  constexpr std::size_t one_plane_of_32_bits = 0x200001;
  constexpr std::size_t has_masks = 3;
  constexpr std::size_t srgb = 0x73524742;
  const std::size_t size = 4 * image.pixels.size();
  std::string bytes = "BM";
  const auto add = [&](std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
      for (const unsigned shift : {0U, 8U, 16U, 24U}) bytes += static_cast<char>(word >> shift);
    }
  };
  add({header_size + size, 0, header_size, header_size - file_header_size});
  add({image.columns, image.rows, one_plane_of_32_bits, has_masks, size, 0, 0, 0, 0});
  add({0xff0000, 0xff00, 0xff, 0xff000000, srgb});
  bytes.resize(header_size);
  for (std::size_t row = image.rows; row-- > 0;) {
    for (std::size_t i = 0; i < image.columns; ++i) add({image.pixels[row * image.columns + i]});
  }
  return bytes;
}

}  // namespace

Image::Image(const Rectangle& area, double density)
    : place(area),
      columns(static_cast<std::size_t>(area.size().x * density) + 1),
      rows(static_cast<std::size_t>(area.size().y * density) + 1),
      pixels(columns * rows) {}

bool Image::is_clear() const {
  return std::ranges::all_of(pixels, [](std::uint32_t pixel) { return pixel == 0; });
}

Spot Image::centre_of(std::size_t pixel) const {
  const auto part = [](std::size_t index, std::size_t count) {
    return (static_cast<double>(index) + 0.5) / static_cast<double>(count);
  };
  return place.min + Spot{part(pixel % columns, columns) * place.size().x,
                          part(pixel / columns, rows) * place.size().y};
}

Spot Image::in_pixels(Spot spot) const {
  return {(spot.x - place.min.x) / place.size().x * static_cast<double>(columns),
          (spot.y - place.min.y) / place.size().y * static_cast<double>(rows)};
}

void Image::for_each_pixel_in(const std::array<Spot, 3>& triangle, const Visit& visit) const {
  // Neighbours overlap by this part of a pixel, so that rounding leaves no cracks between them.
  constexpr double overlap = 0.02;
  const std::array p{in_pixels(triangle[0]), in_pixels(triangle[1]), in_pixels(triangle[2])};
  const auto [top, bottom] = std::minmax({p[0].y, p[1].y, p[2].y});
  const auto [first_row, end_row] = pixels_between(top - overlap, bottom + overlap, rows);
  for (std::size_t row = first_row; row < end_row; ++row) {
    const double y = std::clamp(static_cast<double>(row) + 0.5, top, bottom);
    RowEnd left{HUGE_VAL};
    RowEnd right{-HUGE_VAL};
    for (std::size_t a = 0, b = 2; a < 3; b = a++) {
      const double t = (y - p[a].y) / (p[b].y - p[a].y);
      if (!(t >= 0 && t <= 1)) continue;
      RowEnd end{p[a].x + t * (p[b].x - p[a].x)};
      end.weights[a] = 1 - t;
      end.weights[b] = t;
      if (end.x < left.x) left = end;
      if (end.x > right.x) right = end;
    }
    const auto [first, end] = pixels_between(left.x - overlap, right.x + overlap, columns);
    for (std::size_t i = first; i < end; ++i) {
      const double t =
          std::fmin(std::fmax((static_cast<double>(i) + 0.5 - left.x) / (right.x - left.x), 0), 1);
      const auto weight = [&](std::size_t c) {
        return (1 - t) * left.weights[c] + t * right.weights[c];
      };
      visit(row * columns + i, {weight(0), weight(1), weight(2)});
    }
  }
}

std::string data_url_of(const Image& image) {
  const std::string png = png_of(image);
  const std::string bytes = png.empty() ? bmp_of(image) : png;
  return (png.empty() ? "data:image/bmp;base64," : "data:image/png;base64,") +
         base64_of(std::as_bytes(std::span(bytes)));
}

}  // namespace clabi::detail::picture
