#pragma once

#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"
#include "io/bytes/file_head.hpp"

namespace clabi::detail {

/// .npy or .npz.
std::unique_ptr<FieldSource> open_numpy(const FileHead& head, const ReadOptions& options);
std::unique_ptr<FieldSource> open_nrrd(const FileHead& head, const ReadOptions& options);
/// `options` has the shape.
std::unique_ptr<FieldSource> open_raw(const FileHead& head, const ReadOptions& options);

}  // namespace clabi::detail
