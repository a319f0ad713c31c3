#pragma once

#include <algorithm>
#include <cmath>

#include "field/point_arithmetic.hpp"

namespace clabi::detail::evenly {

using namespace point_arithmetic;

struct Segment {
  Point from;
  Point to;

  Point along() const { return to - from; }
  Point at(double fraction) const { return from + fraction * along(); }

  Point nearest_to(const Point& p) const {
    const double squared = dot(along(), along());
    return squared > 0 ? at(std::clamp(dot(p - from, along()) / squared, 0.0, 1.0)) : from;
  }
};

inline double distance(const Segment& s, const Point& p) { return norm(s.nearest_to(p) - p); }

inline double distance(const Segment& s, const Segment& t) {
  // From the point of `s` nearest to the whole line through `t`, two projections reach the minimum.
  const Point normal = cross(s.along(), t.along());
  const double squared = dot(normal, normal);
  const double fraction =
      squared > 0 ? dot(cross(t.from - s.from, t.along()), normal) / squared : 0;
  return distance(s, t.nearest_to(s.at(std::clamp(fraction, 0.0, 1.0))));
}

}  // namespace clabi::detail::evenly
