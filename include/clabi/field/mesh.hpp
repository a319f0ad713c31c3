#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "clabi/field/array_view.hpp"
#include "clabi/field/grid.hpp"
#include "clabi/field/index_view.hpp"

namespace clabi {

namespace detail {
class MeshData;
}

/// The commonest types of cell, with VTK's numbers and order of nodes. For quadratic and Lagrange
/// cells, use VTK's numbers directly.
enum class CellType : std::uint8_t {
  triangle = 5,
  polygon = 7,
  pixel = 8,
  quad = 9,
  tetrahedron = 10,
  voxel = 11,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  /// Its entries in the connectivity are the number of faces, and then for each face the number of
  /// its points and those points.
  polyhedron = 42,
};

/// The coordinates of points, in your own memory.
struct PointsView {
  PointsView() = default;
  /// Three numbers a point.
  PointsView(std::span<const float> xyz);
  PointsView(std::span<const double> xyz);
  PointsView(std::span<const Point> points);
  PointsView(std::size_t point_count, const std::array<ArrayView, 3>& xyz)
      : count(point_count), coordinates(xyz) {}

  std::size_t count = 0;
  std::array<ArrayView, 3> coordinates{};
};

/// A structured grid whose points may lie anywhere. With one point along an index, it is a surface.
struct CurvilinearGrid {
  /// The number of points along each index. The first index runs fastest.
  std::array<std::size_t, 3> shape{1, 1, 1};
  PointsView points{};
};

/// A mesh whose cells each list their points, as in VTK.
struct UnstructuredGrid {
  PointsView points{};
  /// A CellType for each cell, or one for all.
  IndexView types{};
  /// Cell i has the entries of `connectivity` from offsets[i] up to offsets[i + 1]. Cells of one
  /// type with a fixed number of points need no offsets.
  IndexView offsets{};
  IndexView connectivity{};
};

/// One part of a mesh, such as a zone, a partition or a patch of AMR.
struct MeshBlock {
  std::variant<Grid, CurvilinearGrid, UnstructuredGrid> grid;
  /// Either empty, or a flag for each cell. A cell is left out if its flag is not 0. Use it for
  /// ghost cells, blanked cells, and coarse cells that finer ones cover.
  IndexView hidden{};
  /// Keeps the memory of the views alive.
  std::shared_ptr<const void> owner{};
};

/// A mesh of one or more blocks. Its points and cells are numbered through the blocks in turn.
/// Copies share the table of neighbours and the locator, which are built on first use.
class Mesh {
 public:
  /// Wraps your arrays without copying them, so they must stay unchanged while the mesh lives.
  /// Throws InputError, which names the cell or the point at fault.
  static Mesh view(const CurvilinearGrid& grid, std::shared_ptr<const void> owner = {});
  static Mesh view(const UnstructuredGrid& grid, std::shared_ptr<const void> owner = {});
  static Mesh view(std::vector<MeshBlock> blocks);

  std::span<const MeshBlock> blocks() const;
  std::size_t point_count() const;
  /// The number of cells, including hidden ones and those of a lower dimension.
  std::size_t cell_count() const;
  /// 3 if any cell has a volume, and 2 for a plane or a curved surface.
  int dimension() const;
  /// The smallest box around the cells that lines can enter.
  Box bounds() const;

 private:
  friend class detail::MeshData;
  explicit Mesh(std::shared_ptr<const detail::MeshData> data);
  std::shared_ptr<const detail::MeshData> data_;
};

}  // namespace clabi
