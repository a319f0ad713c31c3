#pragma once

// How the readers turn coordinates for every point into a grid along the axes.

#include <functional>
#include <span>
#include <vector>

#include "field/coordinates.hpp"

namespace clabi::detail {

/// The lines that classify_coordinates finds. Throws InputError for a curvilinear grid, which every
/// reader refuses here.
std::vector<CoordinateLine> aligned_lines(std::span<const CoordinateArray> arrays,
                                          double tolerance = 1e-3);

/// Places a grid whose shape counts along i, j and k. `read_points` hands over the x, y and z of
/// each point, with i running fastest. Returns the axes that i, j and k run along.
AxisSequence align_points(Grid& grid, const std::function<void(const NumberSink&)>& read_points);

}  // namespace clabi::detail
