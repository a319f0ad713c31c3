#pragma once

#include <functional>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Takes a grid whose shape counts along i, j and k, and gives it the x, y and z of its points,
/// which `read_points` hands over twice. Returns the axes that i, j and k run along. Throws
/// InputError if the points are curvilinear.
AxisSequence align_points(Grid& grid, const std::function<void(const NumberSink&)>& read_points);

}  // namespace clabi::detail
