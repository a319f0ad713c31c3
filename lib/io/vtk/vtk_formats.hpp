#pragma once

#include <memory>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"
#include "io/bytes/file_head.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_legacy_vtk(const FileHead& head, const ReadOptions& options);
std::unique_ptr<FieldSource> open_vtk_xml(const FileHead& head, const ReadOptions& options);

/// The points that a file lists, as PolyData and unstructured grids do. Throws InputError if it
/// lists none.
std::vector<Point> legacy_vtk_points(const FileHead& head);
std::vector<Point> vtk_xml_points(const FileHead& head);

}  // namespace clabi::detail
