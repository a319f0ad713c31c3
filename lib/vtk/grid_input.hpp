#pragma once

#include <vtkSmartPointer.h>

#include "vtk/cells.hpp"
#include "vtk/input.hpp"
#include "vtk/leaves.hpp"

namespace clabi::detail::filter {

/// One uniform or rectilinear grid. The host finds its cells, and so samples its arrays itself.
class GridInput : public Input {
 public:
  explicit GridInput(const Blocks& blocks);

  const GridInput* grid() const override { return this; }
  const VectorField& field() const override { return field_; }
  CellSizes sizes() const override {
    return {cells_.narrowest(), cells_.widest(), cells_.longest_diagonal()};
  }
  bool is_volume() const override { return cells_.is_volume(); }

  const Cells& cells() const { return cells_; }
  bool has_hidden_cells() const { return !hidden_.empty(); }
  bool is_hidden(const Spot& spot) const {
    return has_hidden_cells() && hidden_[cells_.id_of(spot)] != 0;
  }

  /// As vtkStreamTracer reports it: cell vectors are constant in each cell.
  Flow flow_at(const Spot& spot) const;
  /// Starts to fetch what flow_at will read.
  void prefetch_flow(const Spot& spot) const {
    if (is_on_cells_) return;
    if (floats_ != nullptr) cells_.prefetch_corners(spot, floats_, 3);
    if (doubles_ != nullptr) cells_.prefetch_corners(spot, doubles_, 3);
  }

 private:
  /// The vectors themselves if they are interleaved floats or doubles, and otherwise a copy.
  vtkSmartPointer<vtkDataArray> numbers_;
  VectorField field_;
  Cells cells_;
  HiddenCells hidden_;
  bool is_on_cells_;
  // One of these points into `numbers_`.
  const float* floats_;
  const double* doubles_;
};

}  // namespace clabi::detail::filter
