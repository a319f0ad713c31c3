#pragma once

// A mesh as the tracer walks it: linear cells in the order of a Hilbert curve, each with its
// neighbours, and a tree of boxes that locates points. cl/trace/mesh reads these arrays.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "field/mesh/cutting.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {

class MeshData;

/// Coordinates are whole numbers, so that the edges of thin cells far from the origin are exact.
struct FixedPoint {
  static constexpr unsigned fraction_bits = 10;
  /// No coordinate is larger, so that sums of eight do not overflow.
  static constexpr double range = 0x1p28;

  static FixedPoint nearest(const Point& p);
  Point exact() const {
    const auto part = [&](std::size_t axis) {
      return whole[axis] + ((fractions >> (fraction_bits * axis) & 1023U) - 512.0) / 1024;
    };
    return {part(0), part(1), part(2)};
  }
  auto operator<=>(const FixedPoint&) const = default;

  std::array<std::int32_t, 3> whole{};
  /// For each axis, what rounding left over, plus a half.
  std::uint32_t fractions = 0;
};

/// How the cells are stored.
enum class CellLayout : std::uint8_t {
  /// One block of hexahedra needs no records. A cell has the number of its first corner's point.
  structured,
  /// A record has four points and four twins. The points are sorted by position, so both sides of a
  /// face list them in one order, and a twin is a cell's number with its face's in the top bits.
  tetrahedra,
  /// A record has eight points, six twins, and in two words nine bits for each face: the twin's
  /// corners that match the face's first three. A twin has its shape in the top bits, and so has
  /// the record's last word.
  general,
};

/// The twin of a face that no other cell has. Something else may still lie beyond it.
inline constexpr std::uint32_t open_face = UINT32_MAX;
inline constexpr unsigned top_bits_shift = 30;
/// The tree has four children to a node, and this many cells in a leaf.
inline constexpr std::size_t cells_per_leaf = 8;

struct CellTable {
  /// Cells are ranked along the curve.
  std::size_t size() const { return source_cells.size(); }
  LinearCell cell(std::size_t rank) const;
  /// The kernels know a cell by this number.
  std::size_t number_of(std::size_t rank) const;
  std::size_t record_size() const { return layout == CellLayout::tetrahedra ? 8 : 16; }
  std::span<std::uint32_t> record(std::size_t rank) {
    return records.span().subspan(rank * record_size(), record_size());
  }
  void set_cell(std::size_t rank, const LinearCell& cell);
  /// Says whether a face, as faces_of() numbers them, has no twin.
  bool is_open(std::size_t rank, std::size_t face) const;
  Point world_position(std::size_t point) const;

  int dimension = 3;
  CellLayout layout = CellLayout::general;
  /// The points along each index of a structured table.
  std::array<std::size_t, 3> shape{};
  /// Bit i is set if some cell has the CellShape i.
  unsigned shapes = 0;

  /// A point lies at origin + unit * exact(). The unit is a power of two.
  Point origin{};
  double unit = 1;
  HostArray<FixedPoint> points;
  /// The mesh's point for each of these, unless the table is structured. Numbers from the mesh's
  /// count of points on stand for those that cutting derived.
  std::vector<std::uint32_t> source_points;
  /// Derived point i has the terms from derived_starts[i] up to derived_starts[i + 1].
  std::vector<std::size_t> derived_starts{0};
  std::vector<WeightedPoint> derived_terms;
  /// For each point, the first that lies at the same place. It is empty if no two do.
  std::vector<std::uint32_t> same_points;

  HostArray<std::uint32_t> records;
  /// The mesh's cell for each rank. In a structured table it is the cell's own number instead.
  std::vector<std::uint32_t> source_cells;

  /// Each node has its lowest and highest whole coordinates. Node n has the children from 4 n + 1.
  std::vector<std::array<std::int32_t, 6>> boxes;
  std::size_t first_leaf = 0;

  /// The geometric mean of the cells' widths, in the world.
  double mean_width = 1;
  /// Some edge is so short that the coordinates' fractions matter.
  bool needs_fractions = false;
  std::size_t open_faces = 0;
  /// Tangled cells are kept, and flat ones, which have no volume or area, are left out.
  std::size_t tangled_cells = 0;
  std::size_t flat_cells = 0;
  /// The least number in the mesh of such a cell.
  std::size_t first_tangled = SIZE_MAX;
  std::size_t first_flat = SIZE_MAX;
};

inline LinearCell CellTable::cell(std::size_t rank) const {
  LinearCell result;
  if (layout == CellLayout::structured) {
    for (std::size_t c = 0; c < 8; ++c) {
      result.points[c] = static_cast<std::uint32_t>(source_cells[rank] + c % 2 +
                                                    shape[0] * (c / 2 % 2 + shape[1] * (c / 4)));
    }
    return result;
  }
  const std::uint32_t* r = records.span().data() + rank * record_size();
  if (layout == CellLayout::tetrahedra)
    return {CellShape::tetrahedron, {r[0], r[1], r[2], r[0], r[3], r[0], r[0], r[0]}};
  result.shape = static_cast<CellShape>(r[15] >> top_bits_shift);
  std::copy_n(r, 8, result.points.begin());
  return result;
}

inline void CellTable::set_cell(std::size_t rank, const LinearCell& cell) {
  std::uint32_t* r = record(rank).data();
  if (layout == CellLayout::tetrahedra) {
    const auto& p = cell.points;
    std::ranges::copy(std::array{p[0], p[1], p[2], p[4]}, r);
    std::fill_n(r + 4, 4, open_face);
    return;
  }
  std::ranges::copy(cell.points, r);
  std::fill_n(r + 8, 6, open_face);
  r[14] = 0;
  r[15] = static_cast<std::uint32_t>(cell.shape) << top_bits_shift;
}

/// Gives the mesh's number for the cell of this rank.
std::size_t source_cell(const CellTable& table, std::size_t rank);

/// Throws InputError for a mesh that is too large once it is cut, or that has only flat cells.
CellTable build_cell_table(const MeshData& mesh, const ClosedAxes& closed);

}  // namespace clabi::detail
