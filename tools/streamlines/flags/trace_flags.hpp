#pragma once

#include "clabi/trace/options.hpp"
#include "common/flags.hpp"
#include "streamlines/flags/time_flags.hpp"

namespace clabi::tools {

/// The flags that say how lines step, where they end and what is kept of them.
void add_trace_flags(CommandLine& line, TraceOptions& options, TimeRequest& time);

/// Unless it is there already, under either of its names.
void add_attribute(TraceOptions& options, std::string_view name);

/// Refuses what tracing would, and adds the attributes that --ends-only implies.
void complete_trace_options(const CommandLine& line, TraceOptions& options);

}  // namespace clabi::tools
