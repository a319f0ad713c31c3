#pragma once

#include <functional>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Takes a grid whose shape counts along i, j and k, and gives it the x, y and z of its points,
/// which `read_points` hands over twice. Returns the axes that i, j and k run along. Throws
/// InputError if the points are curvilinear.
AxisSequence align_points(Grid& grid, const std::function<void(const NumberSink&)>& read_points);

/// How far a point may lie from these coordinates: a thousandth of a cell, or more for six printed
/// digits. With one coordinate, the cell is `other_cell`.
double slack_along(std::span<const double> coordinates, double other_cell = 0);

}  // namespace clabi::detail
