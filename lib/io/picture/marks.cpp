#include "io/picture/marks.hpp"

#include <algorithm>

namespace clabi::detail::picture {

Arrowheads::Arrowheads(const Rectangle& plot, double line_width, double gap)
    : plot_(plot), gap_(gap), coverage_(plot, gap), size_(3 + 2.6 * line_width) {}

void Arrowheads::add(Curve curve, std::vector<Mark>& marks) {
  constexpr double interval = 150;
  double whole = 0;
  for (std::size_t i = 1; i < curve.size(); ++i)
    whole += length(curve[i].spot() - curve[i - 1].spot());
  if (whole < 1.5 * size_) return;
  const double stride = whole / std::max(1.0, std::round(whole / interval));
  double due = stride / 2;
  for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
    due -= length(curve[i].spot() - curve[i - 1].spot());
    const Spot run = curve[i + 1].spot() - curve[i - 1].spot();
    if (due > 0 || length(run) < 1 || !claim(curve[i].spot())) continue;
    marks.push_back({curve[i], (size_ / length(run)) * run});
    due = stride;
  }
}

bool Arrowheads::claim(Spot spot) {
  const Spot margin{size_ / 2, size_ / 2};
  if (!Rectangle{plot_.min + margin, plot_.max - margin}.overlaps({spot, spot})) return false;
  std::vector<std::size_t> squares;
  for (const double x : {-gap_, 0.0, gap_}) {
    for (const double y : {-gap_, 0.0, gap_})
      squares.push_back(coverage_.square_at(spot + Spot{x, y}));
  }
  return coverage_.take(squares, 0.99);
}

void draw_mark(Drawing& drawing, const Mark& mark, Color color) {
  const Spot centre = mark.knot.spot();
  if (!mark.along) {
    drawing.line(centre, centre, ink, 3.8);
    drawing.line(centre, centre, paper, 2.2);
    return;
  }
  const Spot along = *mark.along;
  const Spot back = centre - 0.45 * along;
  const Spot wing = 0.4 * across(along);
  drawing.fill(std::array{centre + 0.65 * along, back + wing, centre - 0.22 * along, back - wing},
               color);
}

}  // namespace clabi::detail::picture
