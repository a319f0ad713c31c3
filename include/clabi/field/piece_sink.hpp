#pragma once

#include <cstdint>
#include <span>

#include "clabi/field/streamlines.hpp"

namespace clabi {

/// Receives the lines that one MPI rank traces. See mpi::Ranks::trace_into.
class PieceSink {
 public:
  virtual ~PieceSink() = default;
  /// Line i belongs to the job's seed number `seeds[i]`. Seeds come in no particular order.
  virtual void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) = 0;
  /// Call this after the last batch. A sink that is destroyed without it leaves no output.
  virtual void finish() {}
};

}  // namespace clabi
