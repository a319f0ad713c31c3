#pragma once

#include <string>
#include <vector>

#include "io/picture/page/color_maps.hpp"
#include "io/picture/page/ticks.hpp"

namespace clabi::detail::picture {

/// What is coloured. A pale image lies behind lines that have colours of their own.
enum class Colored { lines, image, pale_image };

struct ColorChoice {
  /// It is the title of the colour bar.
  std::string caption{};
  /// The values are magnitudes, which get a logarithmic scale if a linear one would give most of
  /// them one colour.
  bool are_sizes = false;
  Colored colored = Colored::lines;
  /// These two are fitted to the values unless they are given.
  std::string map{};
  std::optional<std::array<double, 2>> range{};
};

/// Turns values into colours.
class ColorScale {
 public:
  /// Fits a sample of the values, leaving out the rare extremes.
  ColorScale(std::vector<double> sample, ColorChoice choice);
  /// Gives all values one colour.
  explicit ColorScale(Color only) : only_(only) {}

  /// From 0 to 1 along the scale, or NaN.
  double level(double value) const;
  Color color_at(double level) const;
  Color color_of(double value) const { return color_at(level(value)); }

  /// It has met no values, and so has no bar.
  bool is_empty() const { return is_empty_; }
  bool diverges() const { return map_.diverges; }
  bool is_logarithmic() const { return is_logarithmic_; }
  double low() const { return low_; }
  double high() const { return high_; }
  const std::string& caption() const { return choice_.caption; }
  /// For an upright bar of this height.
  Ruler ruler(double height) const;

  /// Draws a colour bar to the right of all else, as high as `plot`.
  void draw_bar(Drawing& drawing, const Rectangle& plot) const;

 private:
  void fit(std::span<const double> sorted);

  ColorChoice choice_;
  ColorMap map_;
  std::optional<Color> only_;
  double low_ = 0;
  double high_ = 1;
  bool is_empty_ = true;
  bool is_logarithmic_ = false;
  bool has_lower_ = false;
  bool has_higher_ = false;
};

}  // namespace clabi::detail::picture
