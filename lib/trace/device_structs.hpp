#pragma once

// The structs that only the tracer's kernels share with the host. They are named as in cl/trace.

#include <cstdint>

#include "clabi/layout/vectors.hpp"

namespace clabi::detail {

// NOLINTBEGIN(readability-identifier-naming)

/// What the kernel needs to know of a field beyond its UniformGridInfo.
struct FieldInfo {
  /// A power of two that brings the largest component near 2^32, where squares of all but the
  /// tiniest fit a float.
  float vectorScale;
  /// The smallest spacing along an axis that lines can move on.
  float unitLength;
  /// How far the domain reaches past the outer samples, in cells: a half for cell data.
  float marginX, marginY, marginZ;
};

/// A position in point indices: a whole number and the rest.
struct Place {
  float cellX, cellY, cellZ;
  float offsetX, offsetY, offsetZ;
};

/// One direction of a line, between two rounds.
struct ParkedLine {
  Place place;
  float stepSize;
  float length, lengthExcess;
  std::uint32_t steps;
  std::uint32_t id;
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
  std::uint32_t binsPerAxis;
  float3 firstCell;
  float3 binsPerCell;
};

/// One bounded launch over a batch's live lines.
struct Round {
  /// Where the round's part of its block begins.
  std::uint64_t pointBase;
  std::uint32_t chunkBase;
  std::uint32_t lineCount;
  /// Points that each line has room for.
  std::uint32_t capacity;
  /// The count of survivors only ever rises. This is its value before the round.
  std::uint32_t survivorBase;
  std::uint32_t isFirst;
  std::uint32_t hasForward;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace clabi::detail
