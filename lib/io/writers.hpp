#pragma once

// One function for each format of lines. It writes the attributes that it is given.

#include <span>

#include "clabi/field/streamlines.hpp"
#include "io/output_file.hpp"

namespace clabi::detail {

using Attributes = std::span<const Attribute>;

void write_vtp(OutputFile& file, const Streamlines& lines, Attributes attributes);
void write_legacy_vtk(OutputFile& file, const Streamlines& lines, Attributes attributes);
void write_csv(OutputFile& file, const Streamlines& lines, Attributes attributes);
void write_npz(OutputFile& file, const Streamlines& lines, Attributes attributes);

}  // namespace clabi::detail
