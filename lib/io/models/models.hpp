#pragma once

// The output of ocean and weather models, where it does not lie on one rectilinear grid.

#include "io/variables/grid_vectors.hpp"

namespace clabi::detail {

/// The components that the options name, or the likeliest, on whatever grids they lie. Null if the
/// file has none.
std::optional<GridVectors> find_model_vectors(const VariableFile& file, const ReadOptions& options);

/// Takes the file over if it holds such a model. Otherwise it gives null, and leaves the file.
std::unique_ptr<FieldSource> open_model(std::unique_ptr<VariableFile>& file,
                                        const ReadOptions& options);

}  // namespace clabi::detail
