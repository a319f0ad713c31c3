#pragma once

// The structs that only the tracer's kernels share with the host. They are named as in cl/trace.

#include <array>
#include <cstdint>

#include "clabi/layout/vectors.hpp"

namespace clabi::detail {

/// With ends only, each half of a line keeps one point and its measures.
inline constexpr std::size_t tip_floats = 6;
inline constexpr std::size_t gates_per_half = 2;
/// The most places at which one step samples the field.
inline constexpr std::size_t most_needs = 9;

// NOLINTBEGIN(readability-identifier-naming)

/// How a grid is cut into blocks. All is 0 if it is stored whole.
struct Blocks {
  /// The logarithm of a block's cells along each axis, and the step in their numbers along it.
  int3 shift, stride;
  /// Values in a slot.
  std::int32_t size;
};

/// The blocks that a line must have to go on.
struct Needs {
  std::uint32_t count;
  std::array<std::int32_t, most_needs> blocks;
};

/// What the kernel needs to know of a field beyond its UniformGridInfo.
struct FieldInfo {
  /// A power of two that brings the largest component between 2^16 and 2^48, where squares of all
  /// but the tiniest fit a float.
  float vectorScale;
  /// The smallest spacing along an axis that lines can move on.
  float unitLength;
  /// The shortest step that a cell's face can bring about, in cells.
  float leastPiece;
  /// How far the domain reaches past the outer samples, in outer cells, as that of cell data does.
  float3 marginLow, marginHigh;
  /// 0 on an axis that does not wrap.
  float3 periodCells, periodLength;
  /// With blocks, the whole grid's last point, counted from its first.
  int3 lastPoint;
  Blocks blocks;
};

/// A position in point indices: a whole number and the rest.
struct Place {
  float cellX, cellY, cellZ;
  float offsetX, offsetY, offsetZ;
};

/// One direction of a line, between two rounds.
struct ParkedLine {
  Place place;
  float stride;
  float length, lengthExcess;
  std::uint32_t steps;
  std::uint32_t id;
};

/// The rest of it, which not every variant of the kernel needs.
struct ParkedExtras {
  float covered;
  std::int32_t tightTurns;
  float time, timeExcess;
};

/// A place to which a line may come back, between two rounds.
struct ParkedGate {
  Place place;
  float headingX, headingY, headingZ;
  float reachSquared;
};

/// The points that one direction of a line gained in one round. The seed is point 0.
struct Chunk {
  std::uint32_t id;
  std::uint32_t first;
  std::uint32_t count;
};

struct LineEnd {
  std::uint32_t steps;
  std::uint32_t reason;
};

/// For a line that explains itself in the world's units.
struct WorldInfo {
  /// Each row gives one coordinate from a local point and 1.
  float4 rowX, rowY, rowZ;
  float speedUnit;
};

/// Seeds that are traced and packed together.
struct Batch {
  std::uint32_t seedCount;
  std::uint32_t hasForward, hasBackward;
  std::uint32_t endsOnly;
  std::uint32_t binsPerAxis;
  float3 firstCell;
  float3 binsPerCell;
};

/// One bounded launch over a batch's live lines.
struct Round {
  /// Where the round's part of its block begins.
  std::uint64_t pointBase;
  /// From there to the points' lengths and times, which lie as the points do. 0 without them.
  std::uint64_t measuresOffset;
  std::uint32_t chunkBase;
  std::uint32_t lineCount;
  /// Points that each line has room for.
  std::uint32_t capacity;
  /// The count of survivors only ever rises. This is its value before the round.
  std::uint32_t survivorBase;
  std::uint32_t isFirst;
  std::uint32_t hasBoth;
};

/// The values of one array, beside a table of each cell's start and width.
struct Lattice {
  int3 samples, cells;
  /// The sample that is the first one again.
  int3 wrapsAt;
  /// Samples along each axis of what is stored in one piece.
  int3 stored;
  float3 period;
  Blocks blocks;
};

/// From local components and units to the world's.
struct Conversion {
  float3 rowX, rowY, rowZ;
  float2 factors;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace clabi::detail
