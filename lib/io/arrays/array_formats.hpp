#pragma once

#include <filesystem>
#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

/// .npy or .npz.
std::unique_ptr<FieldSource> open_numpy(const std::filesystem::path& path,
                                        const ReadOptions& options);
std::unique_ptr<FieldSource> open_nrrd(const std::filesystem::path& path,
                                       const ReadOptions& options);
/// `options` has the shape.
std::unique_ptr<FieldSource> open_raw(const std::filesystem::path& path,
                                      const ReadOptions& options);

}  // namespace clabi::detail
