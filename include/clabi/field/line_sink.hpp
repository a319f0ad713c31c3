#pragma once

#include "clabi/field/streamlines.hpp"

namespace clabi {

/// Receives finished lines batch by batch, as a file writer does. See Tracer::trace_into.
class LineSink {
 public:
  virtual ~LineSink() = default;
  /// Receives the lines of the next seeds, in the seeds' order.
  virtual void write(const Streamlines& lines) = 0;
  /// Call this after the last batch. A sink that is destroyed without it leaves no output.
  virtual void finish() {}
};

}  // namespace clabi
