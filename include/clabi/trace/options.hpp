#pragma once

#include <cstdint>
#include <optional>

#include "clabi/field/geometry.hpp"

namespace clabi {

enum class Direction { forward, backward, both };

/// Steps and errors are in cells: each axis is measured in its own spacing. The limits hold for
/// each direction.
struct TraceOptions {
  Direction direction = Direction::both;

  /// Steps adapt so that each one's error stays below the tolerance. The defaults are 1e-4, and
  /// steps from 0.005 to 1.
  std::optional<double> tolerance{};
  std::optional<double> min_step{};
  std::optional<double> max_step{};
  /// Instead: steps of this one length.
  std::optional<double> step{};
  /// Instead: advance dx/dt = v by this time.
  std::optional<double> time_step{};

  /// Arc length in world units. With neither limit given, it is two diagonals of the grid.
  std::optional<double> max_length{};
  /// By default, ample for the length.
  std::optional<std::uint32_t> max_steps{};
  /// A line ends where the speed is at or below this.
  double min_speed = 0;
  /// Lines end on this box, or on the grid's edge if that comes first.
  std::optional<Box> bounds{};
};

}  // namespace clabi
