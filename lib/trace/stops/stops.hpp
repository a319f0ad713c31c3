#pragma once

#include "trace/job.hpp"

namespace clabi::detail {

/// Puts `stop_at`, `section` and `max_crossings` into the kernels' terms. Throws InputError.
void add_stops(Job& job, const TraceOptions& options, const Geometry& geometry);

}  // namespace clabi::detail
