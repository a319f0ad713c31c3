#pragma once

// The arrays of an archive that say where the others' values lie.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "field/coordinates.hpp"
#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

using CoordinateArrays = std::array<std::optional<StoredArray>, 3>;

/// Moves those that are named as coordinates out of `arrays`.
CoordinateArrays take_coordinates(std::vector<StoredArray>& arrays);

CoordinateArray as_coordinates(const StoredArray& array);

struct AxisPoints {
  /// Empty if the file has none.
  std::vector<double> values;
  /// For what numpy.meshgrid makes: its rank, and the index along which it changes.
  std::size_t mesh_rank = 0;
  std::size_t mesh_index = 0;
};

/// Nothing if the grid is curvilinear. Throws InputError if that is in longitude and latitude.
std::optional<std::array<AxisPoints, 3>> axis_points(const CoordinateArrays& coordinates);

}  // namespace clabi::detail
