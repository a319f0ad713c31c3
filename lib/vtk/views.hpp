#pragma once

// VTK's data sets and arrays, as clabi's views of them.

#include <vtkSmartPointer.h>

#include <optional>
#include <span>
#include <vector>

#include "vtk/input.hpp"

namespace clabi::detail::filter {

/// Gives nothing unless the data set is an image or a rectilinear grid.
std::optional<Grid> grid_of(vtkDataSet& data);

/// Gives the arrays one after another, as interleaved floats or doubles. One that is so already is
/// not copied, unless `must_copy` is set.
vtkSmartPointer<vtkDataArray> joined_numbers(std::span<vtkDataArray* const> arrays,
                                             bool must_copy = false);

/// Gives a view of each component of what joined_numbers returned.
std::vector<ArrayView> components_of(vtkDataArray& numbers);

inline std::shared_ptr<const void> owner_of(const vtkSmartPointer<vtkDataArray>& numbers) {
  return std::make_shared<vtkSmartPointer<vtkDataArray>>(numbers);
}

struct MeshViews {
  std::vector<MeshBlock> blocks;
  /// This stays the same while the points and the cells have the same values in the same memory.
  /// Modification times cannot tell, since a data set has one for its cells and its arrays.
  std::vector<std::size_t> fingerprint;
};

MeshViews view_blocks(const Blocks& blocks);

}  // namespace clabi::detail::filter
