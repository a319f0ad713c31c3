#pragma once

// Whether components follow the compass or the grid.

#include "clabi/field/geometry.hpp"
#include "io/models/model_source.hpp"

namespace clabi::detail {

enum class ComponentFrame {
  compass,
  /// Only "zonal" or "east" speaks for the compass, and some models say that of their own x.
  zonal,
  grid,
  unknown
};

/// What the attributes of the component along x say, or else the customs of its model.
ComponentFrame frame_of(const VariableFile& file, const Variable& u);

/// Whether a dimension has coordinates of a map projection.
bool is_projected(const VariableFile& file, const Dimension& dimension);

/// For components that follow the grid: 1 if each points along its index, and -1 if against it.
std::array<double, 2> component_senses(ModelSource& source, const Sheet<Point>& points,
                                       const ModelPlane& plane);

}  // namespace clabi::detail
