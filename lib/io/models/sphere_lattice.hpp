#pragma once

// The geometry of a lattice of unit vectors. A point that has no place is NaN.

#include <array>
#include <cstdint>
#include <optional>

#include "clabi/field/mesh.hpp"
#include "io/models/sheet.hpp"

namespace clabi::detail {

/// The change of position for a step along i and for one along j, in the plane that touches the
/// sphere at a point.
std::array<Point, 2> steps_at(const Sheet<Point>& points, std::size_t i, std::size_t j);

/// How far along i and j each point of `other` lies from the one with its indices in `points`.
std::array<double, 2> index_offset(const Sheet<Point>& points, const Sheet<Point>& other);

/// Allows for the stretching of a grid.
bool is_near_offset(const std::array<double, 2>& offset, double along_i, double along_j);

/// Whether j runs to the right of i, as seen from above.
bool is_left_handed(const Sheet<Point>& points);

/// Whether i strays from the parallels, or j from the meridians, by more than a degree anywhere.
bool is_turned(const Sheet<Point>& points);

/// Whether one more step along i leads from the last column to the first.
bool lacks_seam(const Sheet<Point>& points);

/// Gives `count` points along an axis, of which the nth has the index n + `offset`. Each lies on a
/// great circle, midway between two points or half a step past the outer one.
Sheet<Point> resampled(const Sheet<Point>& points, std::size_t axis, double offset,
                       std::size_t count);

/// Gives the block in longitude and latitude. It hides the cells that are flagged, if any flags are
/// given, and those that have a corner with no place.
MeshBlock block_in_degrees(const Sheet<Point>& points, std::vector<std::uint8_t> hidden = {});

}  // namespace clabi::detail
