#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// Opens one or more files as one source. Files on the same grid or mesh pool their arrays, and
/// others are its blocks.
std::unique_ptr<FieldSource> open_parts(const std::vector<std::filesystem::path>& paths,
                                        const ReadOptions& options);

}  // namespace clabi::detail
