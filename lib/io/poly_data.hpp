#pragma once

// The lines as VTK's PolyData, which .vtp and legacy .vtk both hold.

#include <cstddef>
#include <span>
#include <vector>

#include "clabi/field/streamlines.hpp"
#include "io/binary_array.hpp"
#include "io/plain_names.hpp"

namespace clabi::detail {

class PolyData {
 public:
  struct ReasonArray {
    const char* name;
    /// An int32 for each cell.
    BinaryArray values;
  };

  /// `lines` must outlive it, and it must outlive the arrays that it gives.
  explicit PolyData(const Streamlines& lines);

  /// The seed of each cell. VTK refuses a line of one point, so those are vertices, listed first.
  std::span<const std::size_t> cells() const { return cells_; }
  std::span<const std::size_t> vertex_cells() const { return cells().first(vertex_count_); }
  std::span<const std::size_t> line_cells() const { return cells().subspan(vertex_count_); }
  std::size_t point_count(std::span<const std::size_t> seeds) const;

  /// Whether points() are floats and not doubles.
  bool has_float_points() const { return has_float_points_; }
  BinaryArray points() const;
  std::vector<ReasonArray> reasons() const;

  /// Those of the cell data, and those that VTK gives a meaning of its own.
  static UniqueNames reserved_names();

 private:
  const Streamlines& lines_;
  std::vector<std::size_t> cells_;
  std::size_t vertex_count_ = 0;
  bool has_float_points_;
};

}  // namespace clabi::detail
