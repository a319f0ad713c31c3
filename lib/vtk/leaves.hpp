#pragma once

// The data sets in a composite, and which of their cells count. clabi-vtk-reader uses these too.

#include <vtkDataSet.h>

#include <cstdint>
#include <span>
#include <vector>

namespace clabi::detail::filter {

/// Gives the data sets that have points. `object` may be one itself.
std::vector<vtkDataSet*> leaves_of(vtkDataObject& object);

/// Gives the highest dimension of a data set's cells.
int dimension_of(vtkDataSet& data);

/// Leaves out the data sets of a lower dimension than the others, such as boundary patches.
void drop_boundaries(std::vector<vtkDataSet*>& leaves);

/// A flag for each cell, or none if no cell is hidden.
using HiddenCells = std::vector<std::uint8_t>;

/// Finds the cells that are blanked, that another leaf owns, or that finer ones cover. `whole` is
/// what the leaves came from.
std::vector<HiddenCells> find_hidden_cells(std::span<vtkDataSet* const> leaves,
                                           vtkDataObject& whole);

}  // namespace clabi::detail::filter
