#pragma once

// The two structs that the kernel generateStreamlines takes by value. Their OpenCL C twins are
// generated from these definitions.

#include <cstdint>

namespace clabi {

// NOLINTBEGIN(readability-identifier-naming)

/// The tracing kernel's own form of the options. Most programs use TraceOptions instead.
struct GenerationParameters {
  /// Lines end on this box, or on the grid's edge if that comes first. It may be infinite.
  float minX, maxX, minY, maxY, minZ, maxZ;
  /// Step sizes in cells. If the minimum equals the maximum, the step is fixed.
  float initStepSize, maxStepSize, minStepSize;
  /// The limit on arc length in each direction, in world units. It may be infinite.
  float maxLength;
  /// A line ends where the speed is at or below this.
  float terminationSpeed;
  /// Local error in cells. Above the first a step is redone shorter; below the second the next
  /// step grows.
  float adaptiveUpBound, adaptiveLowBound;
  /// The limit on steps in each direction.
  std::uint32_t maxStepNum;
  /// If this is above 0, lines follow dx/dt = v with this fixed time step.
  float fixedTimeStep;
};

/// The tracing kernel's own description of a uniform grid. Most programs use Grid instead.
struct UniformGridInfo {
  /// The position of index 0.
  float originX, originY, originZ;
  /// The first and last point index held, so that a block of a larger grid fits too.
  std::uint32_t extentMinX, extentMinY, extentMinZ, extentMaxX, extentMaxY, extentMaxZ;
  float spacingX, spacingY, spacingZ;
  float reciprocalSpacingX, reciprocalSpacingY, reciprocalSpacingZ;
  /// These products are for your own kernels. clabi does not use them, since they can overflow.
  float reciprocalSpacingXY, reciprocalSpacingYZ, reciprocalSpacingZX, reciprocalSpacingXYZ;
};

// NOLINTEND(readability-identifier-naming)

/// Returns `grid` with its seven reciprocals computed from its spacing.
UniformGridInfo with_reciprocals(UniformGridInfo grid);

}  // namespace clabi
