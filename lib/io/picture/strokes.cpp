#include "io/picture/strokes.hpp"

#include <algorithm>
#include <utility>

#include "io/picture/occlusion.hpp"

namespace clabi::detail::picture {
namespace {

void cut_into_pieces(Curve curve, const ColorScale& scale, std::size_t most_knots,
                     std::vector<Piece>& pieces) {
  constexpr double unseen_change = 1.0 / 50;
  for (std::size_t first = 0; first == 0 || first + 1 < curve.size();) {
    const double level = scale.level(curve[first].value);
    const auto is_alike = [&](const Knot& knot) {
      const double other = scale.level(knot.value);
      return std::isnan(level) ? std::isnan(other) : std::abs(other - level) < unseen_change;
    };
    const std::size_t limit = std::min(curve.size(), first + most_knots);
    std::size_t end = std::min(first + 2, limit);
    while (end < limit && is_alike(curve[end])) ++end;
    const Knot& last = curve[end - 1];
    pieces.push_back({curve.subspan(first, end - first),
                      static_cast<float>((level + scale.level(last.value)) / 2),
                      (curve[first].nearness + last.nearness) / 2});
    first = std::max<std::size_t>(end - 1, 1);
  }
}

/// Adds the knots after the first, but for those that lie on a straight line.
void add_bends(Curve knots, std::vector<Spot>& path) {
  constexpr double tolerance = 0.04;
  const Spot start = knots.front().spot();
  const Spot run = knots.back().spot() - start;
  std::pair<double, std::size_t> farthest{tolerance, 0};
  for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
    const Spot offset = knots[i].spot() - start;
    const double along = std::clamp(dot(offset, run) / (dot(run, run) + 1e-30), 0.0, 1.0);
    farthest = std::max(farthest, {length(offset - along * run), i});
  }
  if (farthest.second == 0) {
    path.push_back(knots.back().spot());
    return;
  }
  add_bends(knots.first(farthest.second + 1), path);
  add_bends(knots.subspan(farthest.second), path);
}

void draw_pieces(Drawing& drawing, std::span<const Piece> pieces, double width,
                 const std::vector<bool>& overpasses, double depth) {
  std::vector<Spot> path;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto& [knots, level, nearness] = pieces[i];
    path.assign(1, knots[0].spot());
    add_bends(knots, path);
    // Far lines are thinner and paler.
    const double distance = depth > 0 ? std::clamp(0.5 - 0.5 * nearness / depth, 0.0, 1.0) : 0;
    const double own_width = depth > 0 ? width * (1.45 - 0.9 * distance) : width;
    const Color color = mixed(ColorScale::color_at(level), paper, 0.5 * distance * distance);
    if (knots.size() == 1) {
      drawing.stroke(path, color, 2 * own_width);
      continue;
    }
    // A rim of paper shows which of two lines is in front.
    if (overpasses[i]) drawing.stroke(path, paper, own_width + 0.8, Pen::butt);
    drawing.stroke(path, color, own_width);
  }
}

class Arrowheads {
 public:
  Arrowheads(const Rectangle& plot, double line_width)
      : plot_(plot), coverage_(plot, side), size_(3 + 2.6 * line_width) {}

  /// Spreads them along the curve, passing over places where another is near.
  void draw(Drawing& drawing, Curve curve, const ColorScale& scale) {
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
      draw_one(drawing, curve[i].spot(), (size_ / length(run)) * run,
               ColorScale::color_at(scale.level(curve[i].value)));
      due = stride;
    }
  }

 private:
  static constexpr double side = 7;

  bool claim(Spot spot) {
    const Spot margin{size_ / 2, size_ / 2};
    if (!Rectangle{plot_.min + margin, plot_.max - margin}.overlaps({spot, spot})) return false;
    std::vector<std::size_t> squares;
    for (const double x : {-side, 0.0, side}) {
      for (const double y : {-side, 0.0, side})
        squares.push_back(coverage_.square_at(spot + Spot{x, y}));
    }
    return coverage_.take(squares, 0.99);
  }

  static void draw_one(Drawing& drawing, Spot centre, Spot along, Color color) {
    const Spot back = centre - 0.45 * along;
    const Spot wing = 0.4 * across(along);
    drawing.fill(std::array{centre + 0.65 * along, back + wing, centre - 0.22 * along, back - wing},
                 color);
  }

  Rectangle plot_;
  Coverage coverage_;
  double size_;
};

}  // namespace

void draw_curves(Drawing& drawing, const Curves& curves, const ColorScale& scale,
                 const Camera& camera) {
  constexpr std::size_t many_pieces = 80'000;
  const Rectangle plot = camera.plot();
  const double room = plot.size().x * plot.size().y / (curves.total_length() + 1);
  double width = std::clamp(0.55 * std::sqrt(room), 0.55, 1.4);
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    cut_into_pieces(curves[i], scale, camera.is_flat() ? 24 : 6, pieces);
  }
  if (!camera.is_flat()) std::ranges::stable_sort(pieces, {}, &Piece::nearness);
  const bool is_crowded = pieces.size() > many_pieces;
  if (is_crowded) {
    width = std::max(width, 0.7);
    drop_hidden(pieces, plot, width);
  }
  const std::vector<bool> overpasses = camera.is_flat() || is_crowded
                                           ? std::vector<bool>(pieces.size())
                                           : find_overpasses(pieces, plot, width);
  draw_pieces(drawing, pieces, width, overpasses, camera.depth());
  if (!camera.is_flat()) return;
  Arrowheads arrowheads(plot, width);
  for (std::size_t i = 0; i < curves.size(); ++i) arrowheads.draw(drawing, curves[i], scale);
}

}  // namespace clabi::detail::picture
