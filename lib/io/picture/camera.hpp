#pragma once

// From the world to the page, by a parallel projection.

#include <optional>

#include "clabi/io/picture.hpp"
#include "io/picture/drawing.hpp"

namespace clabi::detail::picture {

class Camera {
 public:
  /// With `facing`, it looks straight at that plane. If that slants, `domain` and box() are along
  /// the plane's own axes.
  Camera(const Streamlines& lines, const Box& domain, const std::optional<View>& view,
         const std::optional<Plane>& facing = {});

  /// It sees a plane face on.
  bool is_flat() const { return is_flat_; }
  /// What the axes span.
  const Box& box() const { return box_; }
  /// Names an axis of the box.
  std::string title(std::size_t axis) const;
  /// Whether lines reach beyond the domain.
  bool exceeds_domain() const { return exceeds_domain_; }
  /// How many times longer an axis is drawn than it would be to scale.
  double stretch(std::size_t axis) const { return stretch_[axis]; }

  /// `to_world` and then on to x and y on the page, and the nearness to the eye in the same unit.
  Transform projection(const Transform& to_world = {}) const;
  /// Takes a point along the axes of the box.
  Spot spot_of(const Point& place) const;
  /// For a plane that is seen face on, gives the world's point at a spot, in the middle of the box.
  Point world_at(Spot spot) const;
  /// Whether the box's face at the low end of an axis is a far one.
  bool is_low_face_behind(std::size_t axis) const { return to_page_[2][axis] >= 0; }
  /// Around the box on the page.
  Rectangle plot() const;
  /// The nearness of the box's nearest corner. That of the farthest is its negative.
  double depth() const { return 0.5 * reach(2); }

 private:
  void face(std::size_t normal);
  void look_from(const View& view);
  void fit(Spot room);
  double reach(std::size_t row) const;

  /// Its rows are the axes of the box in the world.
  Matrix to_axes_ = identity_matrix;
  Box box_;
  bool is_flat_ = false;
  bool exceeds_domain_ = false;
  Point stretch_{1, 1, 1};
  /// About the box's centre.
  Matrix to_page_{};
};

inline Point extent_of(const Box& box) {
  return {box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]};
}

}  // namespace clabi::detail::picture
