#pragma once

#include <memory>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"
#include "io/bytes/file_head.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_legacy_vtk(const FileHead& head, const ReadOptions& options);
std::unique_ptr<FieldSource> open_vtk_xml(const FileHead& head, const ReadOptions& options);

}  // namespace clabi::detail
