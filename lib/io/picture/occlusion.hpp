#pragma once

// What lies over what on the page.

#include <span>
#include <vector>

#include "io/picture/curves.hpp"

namespace clabi::detail::picture {

/// A part of a curve that has one colour and one depth.
struct Piece {
  Curve knots;
  float level;
  float nearness;
};

/// Numbers the squares of a plot.
class Raster {
 public:
  Raster(const Rectangle& plot, double side);

  std::size_t size() const { return columns_ * rows_; }
  std::size_t square_at(Spot spot) const;
  /// Those that a curve runs through. They last until the next call.
  std::span<const std::size_t> squares_along(Curve curve);

 private:
  Spot corner_;
  double side_;
  std::size_t columns_;
  std::size_t rows_;
  std::vector<std::size_t> squares_;
};

/// Which squares of a plot are taken.
class Coverage : public Raster {
 public:
  using Raster::Raster;

  /// Takes `squares` and says so, if more than the part `share` of them are free.
  bool take(std::span<const std::size_t> squares, double share);

 private:
  std::vector<bool> is_taken_ = std::vector<bool>(size());
};

/// Drops those that later ones all but cover, which bounds a file's size by the plot's area.
void drop_hidden(std::vector<Piece>& pieces, const Rectangle& plot, double width);

/// For pieces from far to near: whether each passes well in front of others. Those of one bundle do
/// not, so that a rim around each does not turn the bundle white.
std::vector<bool> find_overpasses(std::span<const Piece> pieces, const Rectangle& plot,
                                  double width);

}  // namespace clabi::detail::picture
