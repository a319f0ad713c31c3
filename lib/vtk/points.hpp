#pragma once

// Arithmetic on points and vectors.

#include "field/point_arithmetic.hpp"

namespace clabi::detail::filter {

using namespace point_arithmetic;

/// Zero stays zero.
inline Point unit(const Point& a) {
  const double length = norm(a);
  return length > 0 ? (1 / length) * a : a;
}

inline Point between(const Point& a, const Point& b, double part) { return a + part * (b - a); }

template <class Number>
Point load(const Number* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

template <class Number>
void store(const Point& a, Number* xyz) {
  for (std::size_t axis = 0; axis < 3; ++axis) xyz[axis] = static_cast<Number>(a[axis]);
}

}  // namespace clabi::detail::filter
