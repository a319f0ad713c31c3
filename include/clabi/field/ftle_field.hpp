#pragma once

#include <cstddef>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi {

/// Finite-time Lyapunov exponents: ln of the flow's greatest stretch, over the duration.
struct FtleField {
  /// The particles started at this grid's points.
  Grid grid;
  /// One for each point, with the first axis running fastest. It is NaN where the particle was
  /// lost, or where both of its neighbours along an axis were.
  std::vector<float> values;
  /// This many particles started outside, left the domain, or ended early for another reason.
  std::size_t lost = 0;
};

}  // namespace clabi
