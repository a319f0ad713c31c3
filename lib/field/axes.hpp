#pragma once

// One axis of a grid, whether uniform or rectilinear. Distances are from the grid's origin.

#include <cstddef>
#include <span>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi::detail {

/// Linear within each cell. Past the ends, the outer cells go on.
double distance_at(const Grid& grid, std::size_t axis, double index);
/// The inverse. It is 0 on an axis with one point.
double index_at(const Grid& grid, std::size_t axis, double distance);

/// Whether the coordinates are evenly spaced but for a float's rounding.
bool is_evenly_spaced(std::span<const double> coordinates);

/// Gives an unturned grid these points along an axis, as a spacing if they are evenly spaced.
/// Throws InputError as check_coordinates does.
void set_axis(Grid& grid, std::size_t axis, std::vector<double> coordinates);

/// These throw InputError for a value that cannot place a grid. With `is_option`, the message
/// blames the option of that name.
void check_origin(const Grid& grid, bool is_option);
void check_spacing(const Grid& grid, bool is_option);

/// Throws InputError unless there are `count` coordinates, finite and all rising or all falling.
void check_coordinates(std::span<const double> coordinates, std::size_t axis, std::size_t count);

}  // namespace clabi::detail
