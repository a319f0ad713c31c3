#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

using SourceOpener = std::function<std::unique_ptr<FieldSource>()>;

/// Does what read_field does, for a source that need not be a file. `path` names it in errors.
VectorField read_source(const std::filesystem::path& path, const ReadOptions& options,
                        const SourceOpener& open);

}  // namespace clabi::detail
