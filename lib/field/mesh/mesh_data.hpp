#pragma once

// What stands behind a Mesh.

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "field/mesh/block_reader.hpp"

namespace clabi::detail {

struct CellTable;

/// The kernels keep three bits beside the number of a point or a cell.
inline constexpr std::size_t most_mesh_items = (std::size_t{1} << 29U) - 1;

class MeshData {
 public:
  /// Checks every cell.
  explicit MeshData(std::vector<MeshBlock> blocks);
  static const MeshData& of(const Mesh& mesh) { return *mesh.data_; }

  const std::vector<MeshBlock>& blocks() const { return blocks_; }
  const std::vector<BlockReader>& readers() const { return readers_; }
  std::size_t point_count() const { return point_count_; }
  std::size_t cell_count() const { return cell_count_; }
  /// Values along each index of a mesh that is one structured block. Any other has all in a row.
  std::array<std::size_t, 3> shape(Centering centering) const;
  int dimension() const { return dimension_; }
  const Box& bounds() const { return bounds_; }
  /// Counts the cells that are not hidden, by their types.
  const std::map<const CellTypeInfo*, std::size_t>& type_counts() const { return type_counts_; }
  /// Counts the cells of a lower dimension, such as those of a boundary.
  std::size_t cells_passed_over() const;

  /// These take numbers through the whole mesh. A cell's centre is the mean of its nodes.
  Point point(std::size_t index) const;
  std::vector<Point> positions(Centering centering,
                               Coordinates coordinates = Coordinates::cartesian) const;

  /// Builds the table on first use. Any thread may ask.
  const CellTable& table(const ClosedAxes& closed = {}) const;

 private:
  void survey_cells(const BlockReader& block, std::vector<std::uint8_t>& point_dimensions);
  void survey_points(const BlockReader& block, const std::vector<std::uint8_t>& point_dimensions);
  template <class Work>
  void about_block(std::size_t block, const Work& work) const;

  std::vector<MeshBlock> blocks_;
  std::vector<BlockReader> readers_;
  std::size_t point_count_ = 0;
  std::size_t cell_count_ = 0;
  int dimension_ = 0;
  Box bounds_;
  std::map<const CellTypeInfo*, std::size_t> type_counts_;
  mutable std::mutex mutex_;
  mutable std::map<ClosedAxes, std::shared_ptr<const CellTable>> tables_;
};

}  // namespace clabi::detail
