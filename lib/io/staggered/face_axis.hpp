#pragma once

// Places the faces along one axis of a staggered grid.

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

struct StaggeredAxis {
  /// These are the grid's points. They count from 0 if the file has no coordinates.
  std::vector<double> edges{0};
  /// Gives the file's face at each of those.
  std::vector<std::size_t> faces{0};
  /// Gives the file's cell after the first edge.
  std::size_t first_cell = 0;
};

/// A missing outer face is the one at the other end if the axis goes round or `may_be_periodic`.
/// Otherwise its cell is left out. Throws InputError unless the faces lie between the centres.
StaggeredAxis staggered_axis(VariableFile& file, const GridDimension& cells,
                             const GridDimension& faces, bool may_be_periodic, FieldSource& source);

}  // namespace clabi::detail
