#pragma once

// Warns of lines that may not be what the caller hoped for, with the cause and the option to
// change. A job is diagnosed once, after its last line, however many batches, devices or ranks it
// had.

#include <span>

#include "clabi/trace/options.hpp"
#include "trace/diagnosis/tally.hpp"

namespace clabi::detail {

class DeviceTracer;

/// Without such a hook, the lines need not even be counted.
inline bool hears_warnings(const TraceOptions& options) {
  return options.on_warning || options.on_message;
}

/// Tells the options' hooks of what `tally`, which counts the whole job, gives cause for. Evenly
/// spaced lines need no `seeds`.
void diagnose(const Tally& tally, const DeviceTracer& tracer, std::span<const Point> seeds,
              const TraceOptions& options);

}  // namespace clabi::detail
