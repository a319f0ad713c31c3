#pragma once

#include "compute/program/build.hpp"

namespace clabi::detail {

/// Writes the source to the folder that CLABI_DUMP_DIR names, if it names one. The file is called
/// after the source's last kernel, and ends with the flags in a comment.
void dump_if_asked(const Source& source);

}  // namespace clabi::detail
