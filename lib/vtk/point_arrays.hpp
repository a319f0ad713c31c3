#pragma once

#include <vtkPointData.h>
#include <vtkSmartPointer.h>

#include <span>
#include <vector>

#include "vtk/paths.hpp"

namespace clabi::detail::filter {

/// Carries point arrays over to the lines, with their types and their roles. A grid's are sampled
/// on the host, where doubles and integers keep their digits. A mesh's come with the traced lines.
class PointArrays {
 public:
  /// Gives `to` the arrays, with room for `count` points.
  PointArrays(vtkDataSet& from, const Input& input, const Streamlines& lines, vtkPointData& to,
              std::size_t count);

  /// Sets the points from `first` on. Only a grid has spots. Threads may call it at once.
  void fill(std::size_t first, std::span<const Station> stations, std::span<const Spot> spots);
  /// Follows the last fill.
  void finish();

 private:
  struct Pair {
    vtkAbstractArray* from;
    vtkSmartPointer<vtkAbstractArray> to;
    /// The values at the traced points, for a mesh.
    std::span<const float> traced{};
  };

  const GridInput* grid_;
  std::vector<Pair> interpolated_;
  /// Strings and bits take the nearest point's value, and threads cannot share such an array.
  std::vector<Pair> copied_;
  std::vector<vtkIdType> nearest_;
};

}  // namespace clabi::detail::filter
