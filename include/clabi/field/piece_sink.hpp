#pragma once

#include <cstdint>
#include <span>

#include "clabi/field/streamlines.hpp"

namespace clabi {

/// Somewhere for one process's share of a job's lines to go.
class PieceSink {
 public:
  virtual ~PieceSink() = default;
  /// Line i belongs to the job's seed number `seeds[i]`. Seeds come in no particular order.
  virtual void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) = 0;
  /// Follows the last batch. A sink that never gets it leaves nothing behind.
  virtual void finish() {}
};

}  // namespace clabi
