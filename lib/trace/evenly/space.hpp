#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>

#include "clabi/field/grid.hpp"
#include "clabi/trace/options.hpp"
#include "field/seeds/patch_finder.hpp"

namespace clabi::detail {
class Geometry;
}  // namespace clabi::detail

namespace clabi::detail::evenly {

/// Coordinates in which lines are to be 1 apart in every direction: the grid's indices divided by
/// the spacing. Everything in this namespace measures in them.
class Space {
 public:
  /// `periods` are in cells, and 0 on an axis that does not wrap. Throws InputError for a spacing
  /// that is out of range. With `patches`, only they are filled, and the grid is uniform.
  Space(Grid grid, double spacing, const std::optional<Box>& bounds, const Point& periods,
        std::shared_ptr<const Patches> patches = {});

  /// Periodic axes are not wrapped.
  Point from_world(const Point& world) const;
  Point to_world(const Point& p) const;
  /// Gives `to_world` and then from_world as one transform, unless the grid is rectilinear.
  std::optional<Transform> after(const Transform& to_world) const;

  /// What is to be filled: the grid, or its part within the bounds.
  const Box& region() const { return region_; }
  double extent(std::size_t axis) const { return region_.max[axis] - region_.min[axis]; }
  /// The patches' volume or area, or else the region's, in which an axis thinner than the spacing
  /// counts as 1. That is about the length of all the lines together.
  double volume() const { return volume_; }
  bool contains(const Point& p) const {
    constexpr double slack = 1e-4;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const bool inside =
          p[axis] >= region_.min[axis] - slack && p[axis] <= region_.max[axis] + slack;
      if (!(wraps(axis) ? std::isfinite(p[axis]) : inside)) return false;
    }
    return true;
  }

  /// Null unless the field is on a mesh.
  const Patches* patches() const { return patches_.get(); }
  bool is_curved_surface() const { return finder_ != nullptr; }
  /// Gives the nearest point of a curved surface, and the normal there.
  PatchFinder::Foot onto_surface(const Point& p) const;

  bool wraps(std::size_t axis) const { return periods_[axis] > 0; }
  /// The whole periods nearest to `difference`.
  Point whole_periods(const Point& difference) const;

 private:
  /// The periodic image of `p` that is in the grid.
  Point wrapped(Point p) const;
  Box region_within(const Box& bounds) const;

  Grid grid_;
  double spacing_;
  Point periods_{};
  Matrix to_axes_{};
  Box region_;
  double volume_ = 1;
  std::shared_ptr<const Patches> patches_;
  std::shared_ptr<const PatchFinder> finder_;
};

Space space_of(const Geometry& geometry, double spacing, const TraceOptions& options);

}  // namespace clabi::detail::evenly
