#pragma once

#include "layout-check/arguments.hpp"
#include "layout-check/report/source_report.hpp"

namespace clabi::tools {

/// Checks the structs that the user's kernels take. Throws InputError if there is none.
SourceReport check_sources(const Arguments& a);

}  // namespace clabi::tools
