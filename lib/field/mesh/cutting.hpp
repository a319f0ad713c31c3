#pragma once

// Cuts a cell of any type into linear cells. Two cells that share a face cut it alike.

#include <cstdint>
#include <initializer_list>
#include <span>

#include "field/mesh/block_reader.hpp"
#include "field/mesh/linear_cell.hpp"

namespace clabi::detail {

/// Weights are whole, so that each cell that derives a point gets the very same one.
struct WeightedPoint {
  std::uint32_t point = 0;
  std::int32_t weight = 1;
};

/// Takes the pieces of a cell.
class CutSink {
 public:
  virtual ~CutSink() = default;

  /// Gives the number of a new point at the weighted mean of the mesh's own points. Its values are
  /// the same mean of theirs.
  virtual std::uint32_t add_point(std::span<const WeightedPoint> terms) = 0;
  /// Gives a point's position, shifted and scaled alike for all.
  virtual Point position(std::uint32_t point) const = 0;
  virtual void add(const LinearCell& cell) = 0;

  /// Adds a triangle, a quad, a tetrahedron, a pyramid, a wedge or a hexahedron, or a pixel or a
  /// voxel, with its nodes in VTK's order. It may have either handedness.
  void add_cell(CellType type, std::span<const std::uint32_t> nodes);
  void add_cell(CellType type, std::initializer_list<std::uint32_t> nodes) {
    add_cell(type, std::span(nodes.begin(), nodes.size()));
  }
};

/// Says whether cells of this type need no cutting.
bool is_linear(const CellTypeInfo& type);
/// Gives such a cell from its nodes, which are in VTK's order.
LinearCell linear_cell(CellType type, std::span<const std::uint32_t> nodes);

/// The cell has two or three dimensions. Throws InputError for one that is too hard to cut.
void cut_cell(const SourceCell& cell, CutSink& sink);

}  // namespace clabi::detail
