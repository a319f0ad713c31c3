#pragma once

#include "clabi/trace/tracer.hpp"
#include "streamlines/arguments.hpp"
#include "streamlines/console.hpp"
#include "streamlines/diagnosis.hpp"

namespace clabi::tools {

/// The main job: reads, traces, writes and reports.
void trace_field(const Arguments& a, Console& console);

/// Either may be null.
void finish_files(const Arguments& a, LineSink* line_file, LineSink* picture, Console& console);

/// Prints the warnings, and what --explain and --json ask for.
void conclude(const Arguments& a, const Run& run, Tracer& tracer, Console& console,
              const std::string& device, const Seconds& seconds,
              const std::vector<RankReport>& ranks = {});

}  // namespace clabi::tools
