#pragma once

#include "clabi/trace/tracer.hpp"
#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"
#include "streamlines/report.hpp"

namespace clabi::tools {

/// The main job: reads, traces, writes and reports.
void trace_field(const Arguments& a, Console& console);

/// Either may be null.
void finish_files(const Arguments& a, LineSink* line_file, LineSink* picture, Console& console);

/// Prints what --explain and --json ask for.
void conclude(const Arguments& a, RunReport report, Tracer& tracer, std::span<const Point> seeds,
              const Console& console);

}  // namespace clabi::tools
