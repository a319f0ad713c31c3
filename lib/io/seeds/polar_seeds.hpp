#pragma once

#include <vector>

#include "io/tables/column_names.hpp"

namespace clabi::detail {

/// Reads seeds from the `columns` that polar_axes_among has found, for a field in these
/// coordinates. A missing coordinate is that of the field's `box`, where it is flat.
std::vector<Point> polar_seeds(Table& table, const AxisColumns& columns, Coordinates coordinates,
                               const Box& box);

}  // namespace clabi::detail
