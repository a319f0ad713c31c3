#pragma once

// The values of a grid between its points.

#include <functional>
#include <optional>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail::picture {

using GridIndex = std::array<std::size_t, 3>;

/// Finds places in a grid, which must outlive it.
class GridLocator {
 public:
  explicit GridLocator(const Grid& grid);

  /// Gives the index of a place, which need not be whole, or nothing if that is outside.
  std::optional<Point> index_of(const Point& world) const;

 private:
  const Grid& grid_;
  Transform to_grid_;
};

/// Interpolates between the points about `index`. Next to a NaN, it gives the nearest one's value.
double interpolated(const Point& index, const std::function<float(const GridIndex&)>& value_at);

}  // namespace clabi::detail::picture
