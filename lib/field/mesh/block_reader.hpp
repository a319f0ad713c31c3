#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clabi/field/mesh.hpp"
#include "field/mesh/cell_types.hpp"
#include "field/view_reader.hpp"

namespace clabi::detail {

/// A cell as its block lists it. Its nodes are numbered through the whole mesh.
struct SourceCell {
  /// Gives each of the nodes once.
  std::vector<std::uint32_t> distinct_nodes() const;

  const CellTypeInfo* type = nullptr;
  /// A polyhedron has the nodes of one face after another.
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> face_sizes;
};

/// Says which indices of a curvilinear grid go round, with a last cell back to their first points.
using ClosedAxes = std::array<bool, 3>;

/// Reads the points and the cells of any kind of block.
class BlockReader {
 public:
  /// The block must outlive this. Throws InputError if the sizes of its arrays disagree.
  BlockReader(const MeshBlock& block, std::size_t points_before, std::size_t cells_before,
              const ClosedAxes& closed = {});

  std::size_t first_point() const { return first_point_; }
  std::size_t first_cell() const { return first_cell_; }
  std::size_t point_count() const { return shape_[0] * shape_[1] * shape_[2]; }
  std::size_t cell_count() const { return cell_shape_[0] * cell_shape_[1] * cell_shape_[2]; }
  bool is_structured() const { return cells_ == nullptr; }
  /// Points and cells along each index. Those of an unstructured block lie along the first.
  const std::array<std::size_t, 3>& shape() const { return shape_; }
  const std::array<std::size_t, 3>& cell_shape() const { return cell_shape_; }

  /// These take numbers within the block.
  Point point(std::size_t index) const;
  bool is_hidden(std::size_t cell) const { return hidden_.size() > 0 && hidden_[cell] != 0; }
  /// Throws InputError for a cell that cannot be.
  void read_cell(std::size_t index, SourceCell& cell) const;

 private:
  void count_cells();
  void read_structured(std::size_t index, SourceCell& cell) const;
  void read_faces(std::size_t index, std::size_t first, std::size_t last, SourceCell& cell) const;
  void read_nodes(std::size_t index, std::size_t first, std::size_t last, SourceCell& cell) const;

  const Grid* grid_;
  const UnstructuredGrid* cells_;
  IndexView hidden_;
  std::size_t first_point_;
  std::size_t first_cell_;
  std::array<std::size_t, 3> shape_{1, 1, 1};
  std::array<std::size_t, 3> cell_shape_{1, 1, 1};
  std::optional<ViewReader> points_;
};

}  // namespace clabi::detail
