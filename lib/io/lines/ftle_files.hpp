#pragma once

// One function for each format of Lyapunov exponents.

#include "clabi/field/ftle_field.hpp"
#include "io/bytes/output_file.hpp"

namespace clabi::detail {

/// Throws InputError unless the grid is sound and has one value for each point.
void check_ftle(const FtleField& field);

void write_ftle_vti(OutputFile& file, const FtleField& field);
void write_ftle_npz(OutputFile& file, const FtleField& field);

}  // namespace clabi::detail
