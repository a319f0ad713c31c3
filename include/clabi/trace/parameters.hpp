#pragma once

// The two structs that the kernel generateStreamlines takes by value. Their OpenCL C twins are
// generated from these definitions.

#include <cstdint>

namespace clabi {

// NOLINTBEGIN(readability-identifier-naming)

struct GenerationParameters {
  /// Lines end on this box, or on the grid's edge if that comes first. It may be infinite.
  float minX, maxX, minY, maxY, minZ, maxZ;
  /// In cells. With the least and the greatest equal, the step is fixed.
  float initStepSize, maxStepSize, minStepSize;
  /// Arc length in world units, in each direction. It may be infinite.
  float maxLength;
  /// A line ends where the speed is at or below this.
  float terminationSpeed;
  /// Local error in cells. Above the first a step is redone shorter; below the second the next
  /// step grows.
  float adaptiveUpBound, adaptiveLowBound;
  /// Steps in each direction.
  std::uint32_t maxStepNum;
  /// Above 0: advance dx/dt = v by this time step, with no adaptation.
  float fixedTimeStep;
};

struct UniformGridInfo {
  /// Where index 0 lies.
  float originX, originY, originZ;
  /// The first and last point index held, so that a block of a larger grid fits too.
  std::uint32_t extentMinX, extentMinY, extentMinZ, extentMaxX, extentMaxY, extentMaxZ;
  float spacingX, spacingY, spacingZ;
  float reciprocalSpacingX, reciprocalSpacingY, reciprocalSpacingZ;
  /// For your own kernels. clabi's do not use these products, which can overflow.
  float reciprocalSpacingXY, reciprocalSpacingYZ, reciprocalSpacingZX, reciprocalSpacingXYZ;
};

// NOLINTEND(readability-identifier-naming)

/// `grid` with its seven reciprocals derived from its spacing.
UniformGridInfo with_reciprocals(UniformGridInfo grid);

}  // namespace clabi
