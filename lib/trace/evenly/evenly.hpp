#pragma once

#include "clabi/trace/evenly.hpp"

namespace clabi::detail::evenly {

/// How the work is divided. It changes no line.
struct Batching {
  /// The most seeds that are on the device at once.
  std::size_t batch_size = 1;
  /// Threads check a batch's lines against the earlier ones, before one thread accepts them.
  bool looks_ahead = false;
};

/// As trace_evenly, which chooses the batching for the device and the host.
Streamlines trace_in_batches(Tracer& tracer, double spacing, std::span<const Point> first_seeds,
                             const TraceOptions& options, const Batching& batching);

}  // namespace clabi::detail::evenly
