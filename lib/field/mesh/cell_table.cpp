#include "field/mesh/cell_table.hpp"

#include <cmath>

#include "field/point_arithmetic.hpp"

namespace clabi::detail {

FixedPoint FixedPoint::nearest(const Point& p) {
  FixedPoint result;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // A point that no cell uses may lie anywhere, or be NaN.
    const double near = std::abs(p[axis]) < 2 * range ? p[axis] : 0;
    const auto fine = static_cast<std::int64_t>(std::floor(near * 1024 + 512.5));
    result.whole[axis] = static_cast<std::int32_t>(fine >> fraction_bits);
    result.fractions |= static_cast<std::uint32_t>(fine & 1023) << (fraction_bits * axis);
  }
  return result;
}

std::size_t CellTable::number_of(std::size_t rank) const {
  return layout == CellLayout::structured ? source_cells[rank] : rank;
}

bool CellTable::is_open(std::size_t rank, std::size_t face) const {
  if (layout != CellLayout::structured)
    return records.span()[rank * record_size() + record_size() / 2 + face] == open_face;
  std::size_t index = source_cells[rank];
  for (std::size_t axis = 0; axis < face % 3; ++axis) index /= shape[axis];
  return index % shape[face % 3] == (face < 3 ? 0 : shape[face % 3] - 2);
}

Point CellTable::world_position(std::size_t point) const {
  using namespace point_arithmetic;
  return origin + unit * points.span()[point].exact();
}

std::size_t source_cell(const CellTable& table, std::size_t rank) {
  const std::size_t cell = table.source_cells[rank];
  if (table.layout != CellLayout::structured) return cell;
  const auto [nx, ny, nz] = table.shape;
  return cell % nx + (nx - 1) * (cell / nx % ny + (ny - 1) * (cell / nx / ny));
}

}  // namespace clabi::detail
