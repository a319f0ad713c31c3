#pragma once

// Round numbers along an axis or a colour bar.

#include <string>
#include <vector>

#include "io/picture/page/drawing.hpp"

namespace clabi::detail::picture {

struct Tick {
  /// From 0 at the low end to 1 at the high end.
  double place;
  std::string text;
};

struct Ruler {
  /// With any offset and factor that keep the ticks short, as in "(x − 5000) / 10⁻³".
  std::string title;
  std::vector<Tick> ticks;
};

/// For values from `low` to a greater `high`, which lie `run` apart on the page.
Ruler linear_ruler(const std::string& name, double low, double high, Spot run);
/// The same for positive values on an upright logarithmic scale of a decade or more.
Ruler logarithmic_ruler(const std::string& name, double low, double high);

/// The same for degrees, as in "30°W". `sides` has the letters for negative and positive ones.
Ruler degree_ruler(const std::string& name, double low, double high, Spot run,
                   std::string_view sides);

/// Draws the ticks of an axis that starts at `start`, on its side `outward`, and then the title.
void draw_ruler(Drawing& drawing, const Ruler& ruler, Spot start, Spot run, Spot outward);

}  // namespace clabi::detail::picture
