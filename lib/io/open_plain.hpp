#pragma once

#include <filesystem>
#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// Opens NumPy arrays, NRRD, raw binary or a table, as the content shows. Refuses anything else.
std::unique_ptr<FieldSource> open_plain(const std::filesystem::path& path,
                                        const ReadOptions& options);

}  // namespace clabi::detail
