#pragma once

// A file's variables may lie on many grids. The vectors decide which is read.

#include "io/variables/variables.hpp"

namespace clabi::detail {

struct GridVectors {
  /// One of vectors, or one for each component. In a file with no vectors, the largest scalar.
  std::vector<const Variable*> variables;
  /// Of a variable of vectors.
  std::optional<std::size_t> component_dimension{};
  /// They are vectors, and by their names or their order the first two components are x and y.
  bool begin_with_x_and_y = false;
};

/// With no `names`, the likeliest. They may lie on different grids.
GridVectors find_components(const VariableFile& file, const std::vector<std::string>& names);
/// The same, but throws InputError if they are staggered.
GridVectors find_grid_vectors(const VariableFile& file, const std::vector<std::string>& names);

/// Says whether two variables have the same dimensions. Named ones may come in any order.
bool share_grid(const Variable& one, const Variable& other);

/// Sets the source's `component_order` by the labels of a variable's components, if it has those.
void follow_component_labels(VariableFile& file, const GridVectors& vectors, FieldSource& source);

}  // namespace clabi::detail
