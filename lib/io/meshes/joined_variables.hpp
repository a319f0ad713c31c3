#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// Reads NetCDF or plain HDF5 files as if one held all their variables, so that the directions and
/// ranges of components are followed. Gives null if any file is of another format.
std::unique_ptr<FieldSource> open_joined_variables(const std::vector<std::filesystem::path>& paths,
                                                   const ReadOptions& options);

/// The same for a model whose components and grid are in separate files, which may give one name to
/// different coordinates. Null if they hold no such model, or if several hold the same component.
std::unique_ptr<FieldSource> open_joined_model(const std::vector<std::filesystem::path>& paths,
                                               const ReadOptions& options);

}  // namespace clabi::detail
