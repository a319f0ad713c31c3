#pragma once

#include <map>
#include <memory>
#include <string>

#include "vtk/input.hpp"

namespace clabi::detail::filter {

/// Any input but a single grid. Only the device finds a mesh's cells, so whatever the filter needs
/// along a line comes from the tracer as an attribute.
class MeshInput : public Input {
 public:
  /// The attribute that has what VTK calls the cell length: the diagonal of the box around a cell.
  static constexpr const char* cell_length = "cell length";

  MeshInput(const Blocks& blocks, const MeshInput* previous);

  const MeshInput* mesh() const override { return this; }
  const VectorField& field() const override { return field_; }
  CellSizes sizes() const override;
  bool is_volume() const override { return field_.mesh()->dimension() == 3; }

  /// Gives the attribute for each of the first leaf's point arrays that lines get, by its index.
  const std::map<int, std::string>& point_arrays() const { return point_arrays_; }

 private:
  /// What depends on the points and the cells alone.
  struct Geometry;
  static std::shared_ptr<const Geometry> geometry_of(const Blocks& blocks,
                                                     const MeshInput* previous);

  std::shared_ptr<const Geometry> geometry_;
  VectorField field_;
  std::map<int, std::string> point_arrays_;
};

}  // namespace clabi::detail::filter
