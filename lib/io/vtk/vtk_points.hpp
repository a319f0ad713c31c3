#pragma once

#include <optional>
#include <vector>

#include "clabi/field/grid.hpp"
#include "io/bytes/file_head.hpp"

namespace clabi::detail {

/// The points that a VTK file lists, as PolyData and unstructured grids do, in XML or in the legacy
/// format. Nothing if the file is not VTK's. Throws InputError if it lists none.
std::optional<std::vector<Point>> read_vtk_points(const FileHead& head);

}  // namespace clabi::detail
