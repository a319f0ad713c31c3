#pragma once

// How a lattice describes itself to its kernels: in two structs, and by its choice of files.

#include "clabi/trace/parameters.hpp"
#include "trace/kernels/programs.hpp"
#include "trace/lattice/local_frame.hpp"
#include "trace/paging/block_layout.hpp"

namespace clabi::detail {

// NOLINTBEGIN(readability-identifier-naming)

/// Leads from the local frame to curved coordinates.
struct Curvature {
  /// The coordinates are `first` and `scale` times the local ones: a radius or a z in the unit of
  /// length, and angles in turns. A latitude becomes a colatitude.
  float3 first, scale;
  /// A local unit along each axis is this long, where the radius and the sine are 1.
  float3 lengths;
  /// These are above 0 at an end of an axis that is a pole.
  float3 lowPole, highPole;
  std::uint32_t isWholeTurn;
};

/// What the kernels need to know of a lattice beyond its UniformGridInfo.
struct LatticeInfo {
  /// The domain reaches this far past the outer samples, in outer cells, as that of cell data does.
  float3 marginLow, marginHigh;
  /// These are 0 on an axis that does not wrap. Sample `wrapsAt` is the first one again.
  float3 periodCells, periodLength, wrapsAt;
  /// This is the whole grid's last point, counted from its first.
  int3 lastPoint;
  int3 roughnessBoxes;
  Blocks blocks;
  Curvature curved;
};

// NOLINTEND(readability-identifier-naming)

struct LatticeDescription {
  /// Describes values that lie on these axes, and are stored whole. `base` gives the origin, the
  /// first indices and the spacing.
  LatticeDescription(const UniformGridInfo& base, const std::array<Axis, 3>& axes,
                     const Periods& periods);

  /// Describes the values as stored in these blocks instead.
  void cut_into(const BlockLayout& layout);

  UniformGridInfo grid;
  LatticeInfo info{};

 private:
  void set_stored(const Shape& points);
};

Curvature curvature_of(const LocalFrame& frame);

GeometrySources tracing_sources(const LocalFrame& frame, const Periods& periods);
/// These serve every lattice with the same coordinates, and every array on it.
GeometrySources attribute_sources(const LocalFrame& frame);

}  // namespace clabi::detail
