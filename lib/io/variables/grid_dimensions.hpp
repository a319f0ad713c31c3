#pragma once

#include "clabi/io/read.hpp"
#include "io/variables/grid_vectors.hpp"
#include "io/variables/roles.hpp"

namespace clabi::detail {

/// One of the dimensions that the vectors lie on.
struct GridDimension : Dimension {
  /// For `select`: its name, or such as "dim0".
  std::string label;
  Role role = Role::unknown;
  /// If the file has coordinates for it: their variable, and their values.
  const Variable* position = nullptr;
  std::vector<double> coordinates{};
  /// The slice that is read, if the dimension is not traced.
  std::optional<std::size_t> index{};
  /// The role comes from the order of the dimensions, and not from the file.
  bool is_guessed = false;
};

/// The dimensions of the vectors, less that of their components, each with a role and none of x, y
/// and z twice. It sets the source's `dimensions`, and warns of each thing that it guessed.
std::vector<GridDimension> grid_dimensions(VariableFile& file, const GridVectors& vectors,
                                           const ReadOptions& options, FieldSource& source);

}  // namespace clabi::detail
