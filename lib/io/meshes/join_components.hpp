#pragma once

// Files that hold different arrays on the same grid or mesh, such as one component each.

#include <filesystem>
#include <memory>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

struct OpenedFile {
  std::filesystem::path path;
  std::unique_ptr<FieldSource> source;
};

/// Whether two sources have the same points and cells, but for rounding.
bool have_same_support(const FieldSource& one, const FieldSource& other);

/// One source with the arrays of all. An only array whose name does not set it apart takes its
/// file's. Throws InputError for files that hold the same vectors, as snapshots do.
std::unique_ptr<FieldSource> join_components(std::vector<OpenedFile> files,
                                             const ReadOptions& options);

}  // namespace clabi::detail
