#include "io/picture/occlusion.hpp"

#include <algorithm>

namespace clabi::detail::picture {

Raster::Raster(const Rectangle& plot, double side)
    : corner_(plot.min),
      side_(side),
      columns_(static_cast<std::size_t>(plot.size().x / side) + 1),
      rows_(static_cast<std::size_t>(plot.size().y / side) + 1) {}

std::size_t Raster::square_at(Spot spot) const {
  const auto index = [&](double distance, std::size_t count) {
    return std::min(static_cast<std::size_t>(std::max(distance / side_, 0.0)), count - 1);
  };
  return index(spot.x - corner_.x, columns_) + columns_ * index(spot.y - corner_.y, rows_);
}

std::span<const std::size_t> Raster::squares_along(Curve curve) {
  squares_.assign(1, square_at(curve[0].spot()));
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const Spot from = curve[i - 1].spot();
    const Spot step = curve[i].spot() - from;
    const int parts = static_cast<int>(length(step) / side_) + 1;
    for (int part = 1; part <= parts; ++part) {
      squares_.push_back(square_at(from + (1.0 * part / parts) * step));
    }
  }
  return squares_;
}

bool Coverage::take(std::span<const std::size_t> squares, double share) {
  const auto free = std::ranges::count_if(squares, [&](std::size_t i) { return !is_taken_[i]; });
  if (static_cast<double>(free) <= share * static_cast<double>(squares.size())) return false;
  for (const std::size_t square : squares) is_taken_[square] = true;
  return true;
}

void drop_hidden(std::vector<Piece>& pieces, const Rectangle& plot, double width) {
  Coverage coverage(plot, width);
  std::vector<Piece> seen;
  for (; !pieces.empty(); pieces.pop_back()) {
    const Piece& piece = pieces.back();
    if (coverage.take(coverage.squares_along(piece.knots), 0.2)) seen.push_back(piece);
  }
  pieces.assign(seen.rbegin(), seen.rend());
}

std::vector<bool> find_overpasses(std::span<const Piece> pieces, const Rectangle& plot,
                                  double width) {
  constexpr float well_in_front = 10;
  Raster raster(plot, 1.5 * width);
  std::vector<const Piece*> topmost(raster.size());
  std::vector<bool> overpasses;
  for (const Piece& piece : pieces) {
    const auto squares = raster.squares_along(piece.knots);
    std::size_t far = 0;
    std::size_t near = 0;
    for (const std::size_t square : squares) {
      const Piece* under = topmost[square];
      if (under == nullptr || &under->knots.back() == &piece.knots.front() ||
          &under->knots.front() == &piece.knots.back()) {
        continue;
      }
      ++(piece.nearness - under->nearness > well_in_front ? far : near);
    }
    overpasses.push_back(far > 2 * near);
    for (const std::size_t square : squares) topmost[square] = &piece;
  }
  return overpasses;
}

}  // namespace clabi::detail::picture
