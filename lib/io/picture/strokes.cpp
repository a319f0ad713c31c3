#include "io/picture/strokes.hpp"

#include <algorithm>
#include <utility>

#include "io/picture/marks.hpp"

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

/// The runs of the curves that lie in front of the walls, and those that lie behind.
struct Runs {
  void add(Curve curve, const WallImage& walls) {
    const auto is_hidden = [&](const Knot& knot) {
      return walls.hides(knot.spot(), knot.nearness);
    };
    for (std::size_t first = 0, end = 0; end < curve.size(); first = end - 1) {
      const bool is_behind = is_hidden(curve[end++]);
      while (end < curve.size() && is_hidden(curve[end]) == is_behind) ++end;
      if (end - first > 1 || curve.size() == 1)
        (is_behind ? behind : in_front).push_back(curve.subspan(first, end - first));
    }
  }

  std::vector<Curve> in_front;
  std::vector<Curve> behind;
};

class LinePainter {
 public:
  LinePainter(Drawing& drawing, const ColorScale& scale, const Camera& camera, double width)
      : drawing_(drawing), scale_(scale), camera_(camera), width_(width) {}

  /// Lines show faintly through walls.
  void draw_faintly(std::span<const Curve> curves) {
    for (const Piece& piece : pieces_of(curves))
      drawing_.stroke(path_of(piece.knots), mixed(scale_.color_at(piece.level), shade, 0.7),
                      0.6 * width_);
  }

  void draw(std::span<const Curve> curves, std::vector<Mark> marks) {
    const std::vector<Piece> pieces = pieces_of(curves);
    const bool is_flat = camera_.is_flat();
    const std::vector<bool> overpasses = is_flat || is_crowded_
                                             ? std::vector<bool>(pieces.size())
                                             : find_overpasses(pieces, camera_.plot(), width_);
    Arrowheads arrowheads(camera_.plot(), width_, is_flat ? 7 : 10);
    for (const Curve curve : curves) {
      if (is_flat || !is_crowded_) arrowheads.add(curve, marks);
    }
    std::ranges::stable_sort(marks, {}, [](const Mark& mark) { return mark.knot.nearness; });
    auto next = marks.begin();
    const auto draw_marks_behind = [&](double nearness) {
      for (; next != marks.end() && next->knot.nearness < nearness; ++next)
        draw_mark(drawing_, *next, color_of(scale_.level(next->knot.value), next->knot.nearness));
    };
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      // A mark lies over the nearby pieces of its own line.
      if (!is_flat) draw_marks_behind(pieces[i].nearness - 10);
      draw_piece(pieces[i], overpasses[i]);
    }
    draw_marks_behind(HUGE_VAL);
  }

 private:
  std::vector<Piece> pieces_of(std::span<const Curve> curves) {
    constexpr std::size_t many_pieces = 80'000;
    std::vector<Piece> pieces;
    for (const Curve curve : curves)
      cut_into_pieces(curve, scale_, camera_.is_flat() ? 24 : 6, pieces);
    if (!camera_.is_flat()) std::ranges::stable_sort(pieces, {}, &Piece::nearness);
    is_crowded_ = pieces.size() > many_pieces;
    if (is_crowded_) {
      width_ = std::max(width_, 0.7);
      drop_hidden(pieces, camera_.plot(), width_);
    }
    return pieces;
  }

  std::span<const Spot> path_of(Curve knots) {
    path_.assign(1, knots[0].spot());
    add_bends(knots, path_);
    return path_;
  }

  /// It runs from 0 at the front to 1 at the back. Far lines are thinner and paler.
  double distance_at(double nearness) const {
    return camera_.depth() > 0 ? std::clamp(0.5 - 0.5 * nearness / camera_.depth(), 0.0, 1.0) : 0;
  }

  Color color_of(double level, double nearness) const {
    const double distance = distance_at(nearness);
    return mixed(scale_.color_at(level), paper, 0.5 * distance * distance);
  }

  void draw_piece(const Piece& piece, bool is_overpass) {
    const auto path = path_of(piece.knots);
    const bool is_dot = piece.knots.size() == 1;
    const double width =
        camera_.depth() > 0 ? width_ * (1.45 - 0.9 * distance_at(piece.nearness)) : width_;
    // A rim of paper shows which of two lines is in front.
    if (is_overpass && !is_dot) drawing_.stroke(path, paper, width + 0.8, Pen::butt);
    drawing_.stroke(path, color_of(piece.level, piece.nearness), is_dot ? 2 * width : width);
  }

  Drawing& drawing_;
  const ColorScale& scale_;
  const Camera& camera_;
  double width_;
  bool is_crowded_ = false;
  std::vector<Spot> path_;
};

}  // namespace

void draw_curves(Drawing& drawing, const Curves& curves, const ColorScale& scale,
                 const Camera& camera, const WallImage& walls) {
  // More would hide the lines.
  constexpr std::size_t most_seeds = 500;
  const Rectangle plot = camera.plot();
  const double room = plot.size().x * plot.size().y / (curves.total_length() + 1);
  double width = std::clamp(0.55 * std::sqrt(room), 0.55, 1.4);
  // Thinner lines leave more of a background to be seen.
  if (scale.is_empty() && !drawing.image().pixels.empty()) width = std::min(width, 0.8);
  Runs runs;
  for (std::size_t i = 0; i < curves.size(); ++i) runs.add(curves[i], walls);
  std::vector<Mark> seeds;
  if (!camera.is_flat() && !camera.plane() && !walls.is_opaque() &&
      curves.seeds().size() <= most_seeds) {
    for (const Knot& seed : curves.seeds()) {
      if (!walls.hides(seed.spot(), seed.nearness)) seeds.push_back({seed});
    }
  }
  LinePainter painter(drawing, scale, camera, width);
  if (!walls.is_opaque()) painter.draw_faintly(runs.behind);
  painter.draw(runs.in_front, std::move(seeds));
}

}  // namespace clabi::detail::picture
