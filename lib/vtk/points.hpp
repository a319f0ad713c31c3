#pragma once

// Arithmetic on points and vectors.

#include <cmath>

#include "clabi/field/geometry.hpp"

namespace clabi::detail::filter {

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point operator*(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double norm(const Point& a) { return std::sqrt(dot(a, a)); }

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
