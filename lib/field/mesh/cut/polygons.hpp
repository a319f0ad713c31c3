#pragma once

// Cuts polygons, convex or not, into triangles and quads. The pieces depend only on the corners'
// positions, and not on which comes first or on the way round, so both sides of a face agree.

#include <array>
#include <vector>

#include "field/mesh/cutting.hpp"

namespace clabi::detail {

/// The time to cut a concave polygon grows with the square of its corners.
inline constexpr std::size_t most_concave_corners = 5000;

/// A triangle or a quad, which goes round the same way as its polygon.
struct Facet {
  std::size_t size = 0;
  std::array<std::uint32_t, 4> points{};
};

/// These throw InputError for a concave polygon with too many corners.
void cut_polygon(std::span<const std::uint32_t> nodes, CutSink& sink);
/// Gives the pieces of all of a polyhedron's faces.
std::vector<Facet> cut_faces(const SourceCell& cell, CutSink& sink);

}  // namespace clabi::detail
