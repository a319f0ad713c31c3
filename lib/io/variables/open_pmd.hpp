#pragma once

// Meshes by the openPMD standard, whose attributes name and place the axes.

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

/// Whether a variable is an openPMD mesh, or one component of such a mesh.
bool is_open_pmd(const VariableFile& file, const Variable& variable);

/// Gives each mesh's `unitSI` as a scale factor, and names its dimensions by its `axisLabels`
/// unless the caller gave their order.
void declare_open_pmd(VariableFile& file, const ReadOptions& options);

/// Throws InputError if the mesh is not Cartesian.
void check_open_pmd_geometry(const VariableFile& file, const Variable& variable);

/// Sets the origin and the spacing of the source's grid. Returns false if the file gives none.
bool place_open_pmd(const VariableFile& file, const GridVectors& vectors,
                    const std::vector<GridDimension>& dimensions, FieldSource& source);

}  // namespace clabi::detail
