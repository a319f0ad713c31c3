#pragma once

// The workloads on the unsteady double gyre.

#include <vector>

#include "bench/measure.hpp"

namespace clabi::tools {

/// Each releases about 8 particles for each of `seeds`, on a lattice.
std::vector<Workload> gyre_workloads(std::size_t seeds, double time_step);

/// The clock runs from snapshots in host memory to the result there. It sets only the times, and
/// the steps and points of lines. Throws if a particle ends early.
Measurement measure_gyre(const Device& device, const Workload& workload, int repeats);

}  // namespace clabi::tools
