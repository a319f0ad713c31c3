#pragma once

#include <string>
#include <vector>

#include "io/picture/drawing.hpp"

namespace clabi::detail::picture {

/// Turns an attribute's values into colours.
class ColorScale {
 public:
  /// Fits a sample of the values, leaving out the rare extremes. `are_sizes` says that they are
  /// magnitudes, which get a logarithmic scale if a linear one would give most of them one colour.
  ColorScale(std::vector<double> sample, bool are_sizes);

  /// From 0 to 1 along the scale, or NaN.
  double level(double value) const;
  static Color color_at(double level);

  /// Draws a colour bar to the right of all else, as high as `plot`. With no values there is none.
  void draw_bar(Drawing& drawing, const std::string& name, const Rectangle& plot) const;

 private:
  double low_ = 0;
  double high_ = 1;
  bool is_empty_ = false;
  bool is_logarithmic_ = false;
  bool has_lower_ = false;
  bool has_higher_ = false;
};

}  // namespace clabi::detail::picture
