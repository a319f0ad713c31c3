#pragma once

// Arrowheads and seeds.

#include "io/picture/curves.hpp"
#include "io/picture/occlusion.hpp"

namespace clabi::detail::picture {

struct Mark {
  Knot knot;
  /// It is as long as an arrowhead, and runs with the flow. A seed has none.
  std::optional<Spot> along{};
};

class Arrowheads {
 public:
  /// They keep at least `gap` apart.
  Arrowheads(const Rectangle& plot, double line_width, double gap);

  /// Spreads them along the curve, passing over places where another is near.
  void add(Curve curve, std::vector<Mark>& marks);

 private:
  bool claim(Spot spot);

  Rectangle plot_;
  double gap_;
  Coverage coverage_;
  double size_;
};

/// An arrowhead has the colour, and a seed is a ring.
void draw_mark(Drawing& drawing, const Mark& mark, Color color);

}  // namespace clabi::detail::picture
