#pragma once

#include <span>

#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// Roughness is measured in boxes of this many points a side. An axis's last box takes the rest.
inline constexpr std::size_t roughness_box = 8;

/// The greatest values among the components in a box. They are in the vectors' floats, and count
/// each axis in its own cells.
struct BoxRoughness {
  /// A linear cell misses a smooth field by this much. It is infinite if a value is invalid.
  float miss = 0;
  float size = 0;

  double relative() const { return miss > 0 ? 1.0 * miss / size : 0; }
};

/// Counts the boxes of a uniform grid.
Shape roughness_boxes(const LocalFrame& frame);

/// Measures the boxes from `first` on along x. Any number of threads may call it at once.
void measure_boxes(const LocalFrame& frame, const Shape& first, std::span<BoxRoughness> boxes);

/// As Geometry::roughness.
double roughness_of(const LocalFrame& frame, double enough);

/// As Geometry::usual_roughness.
double usual_roughness_of(const LocalFrame& frame);

}  // namespace clabi::detail
