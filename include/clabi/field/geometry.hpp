#pragma once

#include <array>

namespace clabi {

/// A position or a vector, as x, y and z.
using Point = std::array<double, 3>;

/// A 3 by 3 matrix, stored by rows.
using Matrix = std::array<Point, 3>;

inline constexpr Matrix identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// A box that is aligned with the world's axes.
struct Box {
  Point min{};
  Point max{};
};

/// An affine transform, which maps p to linear * p + translation.
struct Transform {
  Matrix linear = identity_matrix;
  Point translation{};

  template <class Number>
  Point operator()(const std::array<Number, 3>& p) const {
    const auto row = [&](const Point& r) { return r[0] * p[0] + r[1] * p[1] + r[2] * p[2]; };
    return {row(linear[0]) + translation[0], row(linear[1]) + translation[1],
            row(linear[2]) + translation[2]};
  }
};

}  // namespace clabi
