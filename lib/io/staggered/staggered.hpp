#pragma once

// Fields on a grid along the axes, whose components lie on the faces that they cross.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/arrays/stored_array.hpp"
#include "io/variables/variables.hpp"

namespace clabi::detail {

/// Gives null, and leaves the file, unless its vectors are staggered in this way.
std::unique_ptr<FieldSource> open_staggered(std::unique_ptr<VariableFile>& file,
                                            const ReadOptions& options);
/// Does the same for the arrays of an archive.
std::unique_ptr<FieldSource> open_staggered(const std::vector<StoredArray>& arrays,
                                            const ReadOptions& options);

/// Does for the vectors of a staggered grid what apply_masks does for others. It closes the faces
/// that have no value, and those of the cells that `mask` flags.
void close_faces(FieldSource& source, const std::string& mask, std::span<float> vectors);

}  // namespace clabi::detail
