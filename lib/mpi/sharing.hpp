#pragma once

// The messages by which the ranks share the seeds. Rank 0 deals them while it traces too.

#include <span>

#include "mpi/communicator.hpp"
#include "mpi/run_tracer.hpp"

namespace clabi::mpi::detail {

/// Returns when every seed is traced or any rank's `tracer` has failed, with no message in flight.
/// `busy` is as for Dealer.
void share_runs(const Communicator& ranks, RunTracer& tracer, std::uint64_t seeds,
                std::span<const std::uint64_t> busy);

}  // namespace clabi::mpi::detail
