#pragma once

// A picture as a list of strokes, fills, labels and an image, whatever its file's format. Its unit
// is the point, and y runs down.

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace clabi::detail::picture {

struct Spot {
  double x = 0;
  double y = 0;

  // As friends, these do not hide the same names for points.
  friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
  friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
  friend Spot operator*(double factor, Spot a) { return {factor * a.x, factor * a.y}; }
  friend double dot(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }
};

inline double length(Spot a) { return std::sqrt(dot(a, a)); }
inline Spot across(Spot a) { return {-a.y, a.x}; }

/// At first it holds nothing.
struct Rectangle {
  Spot min{HUGE_VAL, HUGE_VAL};
  Spot max{-HUGE_VAL, -HUGE_VAL};

  void include(Spot spot);
  bool overlaps(const Rectangle& other) const;
  Spot size() const { return max - min; }
};

/// 0xRRGGBB.
using Color = std::uint32_t;

inline constexpr Color paper = 0xffffff;
inline constexpr Color ink = 0x222222;
/// For solids, land, and places that have no value.
inline constexpr Color shade = 0xd4d4d4;

Color mixed(Color from, Color to, double part);
/// Runs from 0 for black to 1 for white.
double lightness_of(Color color);

inline constexpr double font_size = 13;
/// From a digit's middle down to its baseline.
inline constexpr double half_digit = 0.365 * font_size;

struct Label {
  /// Plain UTF-8.
  std::string text;
  Spot centre{};
  /// Where the text is held if the font is not as wide as foreseen: its start, middle or end.
  enum class Anchor { start, middle, end } anchor = Anchor::middle;
  /// It reads upwards, and is held in the middle.
  bool is_turned = false;

  /// Estimated, since an SVG's font is not known.
  Spot size() const;
  Rectangle bounds() const;
  /// The anchor's place on the baseline.
  Spot origin() const;
};

enum class Pen : std::uint8_t { round, butt, fill };

struct Shape {
  std::size_t first_spot;
  std::size_t spot_count;
  Pen pen;
  Color color;
  double width;
};

/// About 300 dots an inch across the text of a page.
inline constexpr double pixels_a_point = 3;

/// A page of a size that was asked for.
struct PageSize {
  explicit PageSize(const std::array<std::size_t, 2>& width_and_height);

  Spot pixels;
  /// The room for a drawing, which is scaled to fill the pixels.
  Spot points;
};

/// Pixels that fill a rectangle, in rows from the top.
struct Image {
  /// It takes a pixel's number and the weights of a triangle's corners there.
  using Visit = std::function<void(std::size_t, const std::array<double, 3>&)>;

  Image() = default;
  /// Covers `area` with clear pixels, about `density` to a point.
  Image(const Rectangle& area, double density);

  void set(std::size_t pixel, Color color) { pixels[pixel] = color | 0xff000000U; }
  bool is_clear() const;
  Spot centre_of(std::size_t pixel) const;
  /// Gives a spot's distance in pixels from the top left corner.
  Spot in_pixels(Spot spot) const;
  void for_each_pixel_in(const std::array<Spot, 3>& triangle, const Visit& visit) const;

  Rectangle place;
  std::size_t columns = 0;
  std::size_t rows = 0;
  /// Each is 0xffRRGGBB, or 0 if it is clear.
  std::vector<std::uint32_t> pixels;
};

class Drawing {
 public:
  explicit Drawing(const std::optional<PageSize>& size = {}) : size_(size) {}

  void stroke(std::span<const Spot> path, Color color, double width, Pen pen = Pen::round);
  void line(Spot from, Spot to, Color color, double width);
  void fill(std::span<const Spot> polygon, Color color) { stroke(polygon, color, 0, Pen::fill); }
  /// A drawing has one image at most, which lies under the shapes that come after it.
  void set_image(Image image);
  /// Labels lie over all shapes.
  void add(Label label);
  bool has_room_for(const Label& label) const;

  /// It has no pixels unless one was set.
  const Image& image() const { return image_; }
  std::span<const Shape> shapes_under_image() const {
    return std::span(shapes_).first(under_image_);
  }
  std::span<const Shape> shapes_over_image() const {
    return std::span(shapes_).subspan(under_image_);
  }
  std::span<const Spot> path_of(const Shape& shape) const;
  const std::vector<Label>& labels() const { return labels_; }
  /// Around all that is drawn so far.
  const Rectangle& bounds() const { return bounds_; }
  /// The same with a margin, on whole points or in the proportions of size().
  Rectangle page() const;
  const std::optional<PageSize>& size() const { return size_; }

 private:
  std::optional<PageSize> size_;
  Image image_;
  std::size_t under_image_ = 0;
  std::vector<Spot> spots_;
  std::vector<Shape> shapes_;
  std::vector<Label> labels_;
  Rectangle bounds_;
};

/// Gives the bytes of a PNG file, or none in a build without Cairo.
std::string png_of(const Image& image);
/// Gives a "data:" address that holds the image.
std::string data_url_of(const Image& image);

void write_svg_element(OutputFile& file, const Drawing& drawing);
void write_svg(OutputFile& file, const Drawing& drawing);
/// These throw InputError in a build without Cairo.
void write_png(OutputFile& file, const Drawing& drawing);
void write_pdf(OutputFile& file, const Drawing& drawing);

}  // namespace clabi::detail::picture
