#pragma once

// One function for each file format.

#include <memory>

#include "clabi/field/streamlines.hpp"
#include "field/field_source.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_legacy_vtk(InputFile file);
std::unique_ptr<FieldSource> open_vtk_xml(InputFile file);

void write_vtp(OutputFile& file, const Streamlines& lines);
void write_csv(OutputFile& file, const Streamlines& lines);
void write_npz(OutputFile& file, const Streamlines& lines);

}  // namespace clabi::detail
