#pragma once

#include <cstddef>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi {

/// Finite-time Lyapunov exponents: the natural logarithm of the flow's largest stretching, divided
/// by the duration.
struct FtleField {
  /// The particles started at this grid's points.
  Grid grid;
  /// One for each point, with the first axis running fastest. It is NaN where the particle was
  /// lost, or where both of its neighbours along an axis were.
  std::vector<float> values;
  /// The number of particles that started outside, left the domain, or ended early otherwise.
  std::size_t lost = 0;
};

}  // namespace clabi
