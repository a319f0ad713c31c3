#pragma once

// The arrays of an archive that say where the others' values lie.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/arrays/stored_array.hpp"

namespace clabi::detail {

using CoordinateArrays = std::array<std::optional<StoredArray>, 3>;

/// Moves those that are named as coordinates out of `arrays`. Throws InputError for polar ones.
CoordinateArrays take_coordinates(std::vector<StoredArray>& arrays);

struct AxisPoints {
  /// Empty if the file has none.
  std::vector<double> values;
  /// For what numpy.meshgrid makes: its rank, and the index along which it changes.
  std::size_t mesh_rank = 0;
  std::size_t mesh_index = 0;
};

/// Throws InputError for a mesh that is curvilinear.
std::array<AxisPoints, 3> axis_points(const CoordinateArrays& coordinates);

}  // namespace clabi::detail
