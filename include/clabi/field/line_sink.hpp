#pragma once

#include "clabi/field/streamlines.hpp"

namespace clabi {

/// Somewhere for finished lines to go.
class LineSink {
 public:
  virtual ~LineSink() = default;
  /// Takes the lines of the next seeds.
  virtual void write(const Streamlines& lines) = 0;
  /// Follows the last batch. A sink that never gets it leaves nothing behind.
  virtual void finish() {}
};

}  // namespace clabi
