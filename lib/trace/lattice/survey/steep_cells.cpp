#include "trace/lattice/survey/steep_cells.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

namespace clabi::detail {
namespace {

/// The speed on the slow face is at most a quarter of that across the cell, at each corner.
constexpr double least_squared_ratio = 16;

/// `corner` is the cell's lowest, and `along` leads to its opposite face.
bool is_steep_along(const double* corner, std::size_t along, std::size_t u, std::size_t v) {
  bool rises = true;
  bool falls = true;
  for (const std::size_t edge : {std::size_t{0}, u, v, u + v}) {
    rises = rises && least_squared_ratio * corner[edge] <= corner[edge + along];
    falls = falls && least_squared_ratio * corner[edge + along] <= corner[edge];
    if (!rises && !falls) return false;
  }
  // Both hold only in a cell of zeros.
  return rises != falls;
}

bool has_steep_cell_in(const LocalFrame& frame, const Region& cells) {
  Region points = cells;
  Shape strides{};
  for (std::size_t axis = 0, stride = 1; axis < 3; stride *= points.count[axis++]) {
    if (frame.axes[axis].samples() == 1) continue;
    ++points.count[axis];
    strides[axis] = stride;
  }
  const std::span<float> vectors = scratch_floats(3 * points.size());
  frame.vectors->read(points, vectors);
  std::vector<double> squares(points.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) squares[i / 3] += 1.0 * vectors[i] * vectors[i];

  const auto [x, y, z] = strides;
  for (std::size_t row = 0; row < cells.count[1] * cells.count[2]; ++row) {
    const double* first = &squares[row % cells.count[1] * y + row / cells.count[1] * z];
    for (const double* corner = first; corner < first + cells.count[0]; ++corner) {
      if (is_steep_along(corner, x, y, z) || is_steep_along(corner, y, z, x) ||
          is_steep_along(corner, z, x, y)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

bool has_steep_cells(const LocalFrame& frame, const std::function<void()>& between) {
  Region cells;
  for (std::size_t axis = 0; axis < 3; ++axis)
    cells.count[axis] = std::max<std::size_t>(frame.axes[axis].samples() - 1, 1);
  const Pieces slabs(cells, 1024 * cached_values);
  std::atomic<bool> found = false;
  for (std::size_t i = 0; i < slabs.size() && !found; ++i) {
    between();
    for_each_piece(slabs[i], [&](const Region& piece) {
      if (!found && has_steep_cell_in(frame, piece)) found = true;
    });
  }
  return found;
}

}  // namespace clabi::detail
