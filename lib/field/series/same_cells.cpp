#include "field/series/same_cells.hpp"

#include <algorithm>
#include <cmath>

#include "field/axes.hpp"
#include "field/mesh/block_reader.hpp"

namespace clabi::detail {

bool is_same_grid(const Grid& one, const Grid& other) {
  if (one.shape != other.shape || one.direction != other.direction) return false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto at = [&](const Grid& grid, std::size_t i) {
      return grid.origin[axis] + distance_at(grid, axis, static_cast<double>(i));
    };
    const std::size_t last = one.shape[axis] - 1;
    const bool is_even = one.coordinates[axis].empty() && other.coordinates[axis].empty();
    const double slack =
        last == 0 ? 1e-6 * std::abs(at(one, 0))
                  : 1e-3 * std::abs(at(one, last) - at(one, 0)) / static_cast<double>(last);
    for (std::size_t i = 0; i <= last; i += is_even ? std::max<std::size_t>(last, 1) : 1) {
      if (!(std::abs(at(one, i) - at(other, i)) <= slack)) return false;
    }
  }
  return true;
}

bool is_same_block(const MeshBlock& one, const MeshBlock& other) {
  const BlockReader first(one, 0, 0);
  const BlockReader second(other, 0, 0);
  if (first.shape() != second.shape() || first.cell_shape() != second.cell_shape()) return false;
  for (std::size_t i = 0; i < first.point_count(); ++i) {
    const auto is_near = [](double a, double b) {
      return !(std::abs(a - b) > 0x1p-23 * std::abs(a));
    };
    if (!std::ranges::equal(first.point(i), second.point(i), is_near)) return false;
  }
  std::array<SourceCell, 2> cells;
  for (std::size_t i = 0; i < first.cell_count() && !first.is_structured(); ++i) {
    if (first.is_hidden(i) || second.is_hidden(i)) continue;
    first.read_cell(i, cells[0]);
    second.read_cell(i, cells[1]);
    if (cells[0].nodes != cells[1].nodes) return false;
  }
  return true;
}

}  // namespace clabi::detail
