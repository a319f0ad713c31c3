#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clabi/field/grid.hpp"

namespace clabi {

/// The centres of `counts` equal boxes that fill the grid, first axis fastest.
std::vector<Point> lattice_seeds(const Grid& grid, const std::array<std::size_t, 3>& counts);

/// The point of a plane grid that has these two world coordinates: x and y, x and z, or y and z.
Point point_in_plane(const Grid& grid, double first, double second);

/// Uniform in the grid. One `random_seed` gives the same points on every platform.
std::vector<Point> random_seeds(const Grid& grid, std::size_t count, std::uint64_t random_seed = 0);

}  // namespace clabi
