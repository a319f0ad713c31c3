#pragma once

// The values of a grid between its points.

#include <span>

#include "clabi/field/vector_field.hpp"
#include "field/region_reader.hpp"

namespace clabi::detail::picture {

/// Finds places in a grid, which must outlive it.
class GridLocator {
 public:
  explicit GridLocator(const Grid& grid);

  /// The index need not be whole, and may lie outside.
  Point index_of(const Point& world) const;
  bool holds(const Point& index) const;
  /// Turns an index among the points into one among the values.
  Point among_values(Point index, Centering centering) const;

 private:
  const Grid& grid_;
  Transform to_grid_;
};

/// Interpolates the values of a region at an index of the whole grid. Outside the region and next
/// to a NaN, it gives the nearest value.
float interpolated(std::span<const float> values, const Region& region, const Point& index);

}  // namespace clabi::detail::picture
