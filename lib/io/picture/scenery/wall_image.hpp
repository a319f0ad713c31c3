#pragma once

// Walls as the eye sees them. Those that have the flow behind them are cut away.

#include "io/picture/scenery/walls.hpp"

namespace clabi::detail::picture {

class WallImage {
 public:
  WallImage(const Walls& walls, const Camera& camera, const Box& domain);

  /// It has no pixels if there are no walls.
  const Image& image() const { return image_; }
  bool hides(Spot spot, double nearness) const;
  /// Nothing shows through a surface.
  bool is_opaque() const { return is_opaque_; }

 private:
  void draw_edges();

  Image image_;
  /// For each pixel, that of the nearest wall.
  std::vector<float> nearness_;
  bool is_opaque_;
};

}  // namespace clabi::detail::picture
