#pragma once

#include "streamlines/arguments.hpp"
#include "streamlines/console.hpp"

namespace clabi::tools {

/// The main job: reads, traces, writes and reports.
void trace_field(const Arguments& a, Console& console);

}  // namespace clabi::tools
