#pragma once

// Which dimension of each staggered component counts faces, and which axis that is.

#include <optional>

#include "io/variables/grid_dimensions.hpp"

namespace clabi::detail {

struct FaceLayout {
  /// These are the dimensions of an array on cells. A `position` lists the centres.
  std::vector<GridDimension> cells;
  /// For each of those, the dimension of the faces. It is the same if no component crosses them.
  std::vector<GridDimension> faces;
  /// Gives the axis of each component, and then any that has none.
  AxisSequence component_axes{0, 1, 2};
  std::array<std::string, 3> axis_names{};
  std::optional<Message> doubt{};
};

/// Gives nothing unless each component lies on the faces that it crosses, and on cells otherwise.
std::optional<FaceLayout> find_face_layout(const VariableFile& file, const GridVectors& vectors,
                                           const ReadOptions& options);

}  // namespace clabi::detail
