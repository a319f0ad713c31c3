#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "clabi/field/grid.hpp"

namespace clabi::detail::evenly {

/// The grid's indices divided by the spacing, so that lines are to be 1 apart in every direction.
/// All that is in this namespace measures in it.
class Space {
 public:
  /// `periods` are in cells, and 0 on an axis that does not wrap. Throws InputError for a spacing
  /// that cannot be.
  Space(Grid grid, double spacing, const std::optional<Box>& bounds, const Point& periods);

  /// Not wrapped.
  Point from_world(const Point& world) const;
  Point to_world(const Point& p) const;

  /// What is to be filled: the grid, or its part within the bounds.
  const Box& region() const { return region_; }
  double extent(std::size_t axis) const { return region_.max[axis] - region_.min[axis]; }
  /// Counts an axis thinner than the spacing as 1, so it is about the length of all lines.
  double volume() const;
  bool contains(const Point& p) const;

  bool wraps(std::size_t axis) const { return periods_[axis] > 0; }
  /// The whole periods nearest to `difference`.
  Point whole_periods(const Point& difference) const;

 private:
  /// The image of `p` that is in the box.
  Point wrapped(Point p) const;
  Box region_within(const Box& bounds) const;

  Grid grid_;
  double spacing_;
  Point periods_{};
  Matrix to_axes_{};
  Box region_;
};

}  // namespace clabi::detail::evenly
