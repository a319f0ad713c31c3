#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "field/point_arithmetic.hpp"

namespace clabi::detail::evenly {

using namespace point_arithmetic;

struct Segment {
  Point from;
  Point to;

  Point along() const { return to - from; }
  Point at(double fraction) const { return from + fraction * along(); }
  Segment moved_by(const Point& shift) const { return {from + shift, to + shift}; }

  Point nearest_to(const Point& p) const {
    const double squared = dot(along(), along());
    return squared > 0 ? at(std::clamp(dot(p - from, along()) / squared, 0.0, 1.0)) : from;
  }
};

inline double distance(const Segment& s, const Point& p) { return norm(s.nearest_to(p) - p); }

/// The greatest distance of any of the points from the segment, or 0 if there are none.
inline double greatest_distance(const Segment& s, std::span<const Point> points) {
  if (points.empty()) return 0;
  const Point along = s.along();
  const double squared = dot(along, along);
  const Point to_fraction = (squared > 0 ? 1 / squared : 0) * along;
  double greatest = 0;
  for (const Point& p : points) {
    const double fraction = std::min(std::max(0.0, dot(p - s.from, to_fraction)), 1.0);
    const Point gap = p - s.from - fraction * along;
    greatest = std::max(greatest, dot(gap, gap));
  }
  return std::sqrt(greatest);
}

inline double distance(const Segment& s, const Segment& t) {
  // From the point of `s` nearest to the whole line through `t`, two projections reach the minimum.
  const Point normal = cross(s.along(), t.along());
  const double squared = dot(normal, normal);
  const double fraction =
      squared > 0 ? dot(cross(t.from - s.from, t.along()), normal) / squared : 0;
  return distance(s, t.nearest_to(s.at(std::clamp(fraction, 0.0, 1.0))));
}

}  // namespace clabi::detail::evenly
