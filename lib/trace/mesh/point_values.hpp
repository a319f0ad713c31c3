#pragma once

// Brings a field's values to the points of a CellTable, where the kernels interpolate them.

#include <cstdint>
#include <span>
#include <vector>

#include "clabi/layout/vectors.hpp"
#include "field/mesh/cell_table.hpp"
#include "field/mesh/mesh_data.hpp"

namespace clabi::detail {

/// Up to three components of an array, for each of a mesh's points or cells.
struct SourceValues {
  /// The result is NaN if any of the components is not finite.
  Point operator[](std::size_t index) const;

  std::span<const float> numbers;
  std::size_t components = 3;
  std::size_t first = 0;
  Centering centering = Centering::points;
  double scale = 1;
  /// No point's value may pass those of the cells around it, as a density's must not.
  bool is_limited = false;
};

/// Cell data that is linear stays linear. Cells that are NaN are passed over.
HostArray<float4> values_at_points(const MeshData& mesh, const CellTable& table,
                                   const SourceValues& source);

/// Flags the table's cells whose own value is NaN, by their numbers. It is empty if there is none.
std::vector<std::uint8_t> invalid_cells(const CellTable& table, const SourceValues& source);

}  // namespace clabi::detail
