#pragma once

#include <vtkPointData.h>
#include <vtkSmartPointer.h>

#include <span>
#include <vector>

#include "vtk/cells.hpp"

namespace clabi::detail::filter {

/// Carries a grid's point arrays over to the lines, with their types and their roles. That is done
/// on the host, where they are, and where doubles and integers keep their digits.
class PointArrays {
 public:
  /// Gives `to` the arrays, with room for `count` points.
  PointArrays(vtkDataSet& from, const Cells& cells, vtkPointData& to, std::size_t count);

  /// Sets the points from `first` on. Threads may call it at once.
  void fill(std::size_t first, std::span<const Spot> spots);
  /// Follows the last fill.
  void finish();

 private:
  struct Pair {
    vtkAbstractArray* from;
    vtkSmartPointer<vtkAbstractArray> to;
  };

  const Cells& cells_;
  std::vector<Pair> interpolated_;
  /// Strings and bits take the nearest point's value, and threads cannot share such an array.
  std::vector<Pair> copied_;
  std::vector<vtkIdType> nearest_;
};

}  // namespace clabi::detail::filter
