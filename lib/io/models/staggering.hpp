#pragma once

// How the faces of a C-grid are numbered, where their places do not show it.

#include "io/models/model_source.hpp"

namespace clabi::detail {

/// The faces that one component crosses, along the index that crosses them too.
struct FaceAxis {
  const Variable* component;
  ModelPlane plane;
  std::size_t axis;
  /// The cells along that index.
  Dimension cells;
};

/// Gives 0 if face n is the low face of cell n, and 1 if it is the high one. Null if the file does
/// not show which. `sea` is the mask of the cells, if there is one.
std::optional<std::size_t> declared_shift(ModelSource& source, const FaceAxis& faces,
                                          const std::optional<Sheet<double>>& sea);

/// Whether the components are those that NEMO writes on its own grid.
bool is_from_nemo(const ModelSource& source);

}  // namespace clabi::detail
