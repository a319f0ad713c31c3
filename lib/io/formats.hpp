#pragma once

// One function for each file format.

#include <memory>

#include "field/field_source.hpp"
#include "io/input_file.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_legacy_vtk(InputFile file);
std::unique_ptr<FieldSource> open_vtk_xml(InputFile file);

}  // namespace clabi::detail
