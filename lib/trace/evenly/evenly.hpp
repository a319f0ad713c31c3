#pragma once

#include "clabi/trace/evenly.hpp"

namespace clabi::detail::evenly {

/// As trace_evenly, with at most `batch_size` seeds on the device at once. The batch size changes
/// no line.
Streamlines trace_in_batches(Tracer& tracer, double spacing, std::span<const Point> first_seeds,
                             const TraceOptions& options, std::size_t batch_size);

}  // namespace clabi::detail::evenly
