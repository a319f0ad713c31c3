#pragma once

// Shares the seeds among the ranks. Rank 0 deals them while it traces too.

#include <span>

#include "clabi/field/piece_sink.hpp"
#include "clabi/trace/tracer.hpp"
#include "mpi/communicator.hpp"

namespace clabi::mpi::detail {

/// As Ranks::trace_into, but with no diagnosis, since the seeds may be just a part of a job.
void share_seeds(const Communicator& ranks, PieceSink& sink, Tracer& tracer,
                 std::span<const Point> seeds, const TraceOptions& options);

}  // namespace clabi::mpi::detail
