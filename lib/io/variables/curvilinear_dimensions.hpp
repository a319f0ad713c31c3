#pragma once

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

struct CurvilinearDimensions {
  /// The roles x, y and z stand for the mesh's indices.
  std::vector<GridDimension> all;
  Centering centering = Centering::points;
};

/// If plain HDF5 has curvilinear x, y and z that fit the vectors, this sets the source's mesh and
/// its `dimensions`, and gives its grid the shape of the values. Components on the curvilinear
/// grids of NetCDF and of the globe often follow the grid's lines, so those grids are not taken.
std::optional<CurvilinearDimensions> curvilinear_dimensions(VariableFile& file,
                                                            const GridVectors& vectors,
                                                            const ReadOptions& options,
                                                            FieldSource& source);

}  // namespace clabi::detail
