#pragma once

#include "clabi/trace/options.hpp"
#include "streamlines/flags.hpp"

namespace clabi::tools {

/// The flags that say how lines step, where they end and what is kept of them.
void add_trace_flags(CLI::App& app, TraceOptions& options);

}  // namespace clabi::tools
