#pragma once

// From the world to the page, by a parallel projection.

#include <optional>

#include "io/picture/page/drawing.hpp"
#include "io/picture/request.hpp"

namespace clabi::detail::picture {

class Camera {
 public:
  /// With `facing`, it looks straight at that plane. If that slants, `domain` and box() are along
  /// the plane's own axes.
  Camera(const Streamlines& lines, const Box& domain, const Request& options,
         const std::optional<Plane>& facing = {});

  /// It sees a plane face on.
  bool is_flat() const { return is_flat_; }
  /// What the axes span.
  const Box& box() const { return box_; }
  /// Gives the plane that the lines keep to, if the box is flat or a slab that none crosses.
  std::optional<Plane> plane() const;
  bool is_map() const { return is_map_; }
  /// The pixels to a point of an image on this page.
  double density() const { return density_; }
  /// Names an axis of the box.
  std::string title(std::size_t axis) const;
  /// Whether lines reach beyond the domain.
  bool exceeds_domain() const { return exceeds_domain_; }
  /// How many times longer an axis is drawn than it would be to scale.
  double stretch(std::size_t axis) const { return stretch_[axis]; }

  /// `to_world` and then on to x and y on the page, and the nearness to the eye in the same unit.
  Transform projection(const Transform& to_world = {}) const;
  /// `to_world` and then on to the axes of the box, about its centre.
  Transform to_box(const Transform& to_world = {}) const;
  /// Takes a point along the axes of the box.
  Spot spot_of(const Point& place) const;
  /// Leads from x and y on the page, and a z of 0, to the world's point on a plane. It is nothing
  /// if that is seen edge on.
  std::optional<Transform> from_page(const Plane& plane) const;
  /// Whether the box's face at the low end of an axis is a far one.
  bool is_low_face_behind(std::size_t axis) const { return to_page_[2][axis] >= 0; }
  /// Around the box on the page.
  Rectangle plot() const;
  /// The nearness of the box's nearest corner. That of the farthest is its negative.
  double depth() const { return 0.5 * reach(2); }

 private:
  void choose_stretches();
  void face(std::size_t normal);
  void look_from(const View& view);
  void fit(Spot room);
  double reach(std::size_t row) const;

  /// Its rows are the axes of the box in the world.
  Matrix to_axes_ = identity_matrix;
  Box box_;
  std::optional<std::size_t> normal_;
  std::array<std::string, 3> labels_;
  double density_ = pixels_a_point;
  bool is_map_;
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
