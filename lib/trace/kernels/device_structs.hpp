#pragma once

// The structs that only the tracer's kernels share with the host. They are named as in cl/trace.

#include <array>
#include <cstdint>

#include "clabi/layout/vectors.hpp"

namespace clabi::detail {

inline constexpr std::size_t gates_per_half = 2;
inline constexpr std::size_t most_spheres = 4;
/// The most places at which one step samples the field.
inline constexpr std::size_t most_needs = 9;
/// A steady step may span this many cells where the roughness equals the tolerance, and fewer in
/// proportion where it is more.
inline constexpr float span_per_tolerance = 25;
/// The table of slots has this for a block that is not on the device.
inline constexpr std::int32_t absent_block = -1;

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

/// The scales of the numbers that the tracing kernel computes with.
struct Units {
  /// This power of two brings the largest component between 2^16 and 2^48, where squares of all
  /// but the tiniest fit a float.
  float vectorScale;
  /// The kernel counts lengths in this length of the local frame.
  float length;
  /// A cell's face makes no step shorter than this, in cells.
  float leastSubstep;
};

/// The limits that GenerationParameters lacks. Times are in the kernel's own unit.
struct TimeLimits {
  float maxTime;

  /// The rest is for unsteady flow. No step spans more cells than this, or takes more time.
  float longestStep, longestTime;
  /// Points are recorded this far apart in time, or with 0 after every step.
  float tick;
  /// The leg runs between these times after the snapshot that lines come from.
  float legStart, legEnd;
  /// This is 1 over the time between the two snapshots.
  float perSpan;
  std::uint32_t isLastLeg;
  /// These lead from each snapshot's stored numbers to the kernel's unit of speed.
  float2 factors;
};

/// The spheres at which lines stop, and their section, in the geometry's Cartesian frame.
struct Stops {
  /// Each has its centre, and then its radius.
  std::array<float4, most_spheres> spheres;
  std::int32_t sphereCount;
  /// Each has a normal, and its product with the plane's points. Crossings count within the second.
  float4 plane, halfSpace;
  /// A point this near to the plane is on neither side.
  float slack;
};

/// A position in memory. Only the geometry knows what the six numbers mean. On a lattice they are a
/// cell's indices, and the offsets from its lowest corner.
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

/// The rest of a parked line, which not every variant of the kernel needs.
struct ParkedExtras {
  float covered;
  std::int32_t tinySteps;
  float time, timeExcess;
  float clock, clockExcess;
  float side;
};

/// A place to which a line may come back, between two rounds.
struct ParkedGate {
  Place place;
  float headingX, headingY, headingZ;
  float reachSquared;
};

/// A place at which a line may be bouncing, between two rounds.
struct ParkedTrap {
  Place landmark;
  std::int32_t bounces;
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

/// Lets a line explain itself in the world's units.
struct WorldInfo {
  /// Each row gives one coordinate from a local point and 1.
  float4 rowX, rowY, rowZ;
  float speedUnit;
};

/// Cuts the space of a geometry's sort keys into equal bins.
struct SeedBins {
  float3 first, perUnit;
  std::uint32_t perAxis;
};

/// Seeds that are traced and packed together.
struct Batch {
  std::uint32_t seedCount;
  std::uint32_t hasForward, hasBackward;
  std::uint32_t endsOnly;
  /// This is 1 if a line has its seed among its points.
  std::uint32_t hasSeeds;
  /// As Round::parts.
  std::uint32_t parts;
  SeedBins bins;
};

/// One bounded launch over a batch's live lines.
struct Round {
  /// The round's points begin here in their buffer.
  std::uint64_t pointBase;
  /// A point has up to three parts of three floats: its coordinates, its measures and its mark.
  /// Each part of all points lies together, and takes this many floats.
  std::uint64_t partFloats;
  std::uint32_t parts;
  std::uint32_t chunkBase;
  std::uint32_t lineCount;
  /// Each work-item takes this many bundles of them.
  std::uint32_t bundles;
  /// Points that each line has room for.
  std::uint32_t capacity;
  /// The count of survivors only ever rises. This is its value before the round.
  std::uint32_t survivorBase;
  std::uint32_t isFirst;
  std::uint32_t hasBoth;
  /// A line that must search for its next cell is handed over to later rounds, where a GPU's lanes
  /// all search at once.
  std::uint32_t defersSearch;
};

/// Leads from local components and units to the world's.
struct Conversion {
  float3 rowX, rowY, rowZ;
  float2 factors;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace clabi::detail
