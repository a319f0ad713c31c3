#pragma once

#include <filesystem>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// The field of the `chosen` arrays, with the masks and arrays that `options` ask for. It stays in
/// the file at `path` if it is too large and the source allows.
VectorField load_field(const std::filesystem::path& path, FieldSource& source,
                       const std::vector<std::size_t>& chosen, const ReadOptions& options);

}  // namespace clabi::detail
