#pragma once

#include "clabi/trace/tracer.hpp"
#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"
#include "streamlines/report.hpp"

namespace clabi::tools {

/// The main job: reads, traces, writes and reports.
void trace_field(Arguments a, Console& console);

/// Prints what --explain and --json ask for.
void conclude(const Arguments& a, RunReport report, Tracer& tracer, std::span<const Point> seeds,
              const Console& console);

}  // namespace clabi::tools
