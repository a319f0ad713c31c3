#pragma once

#include "clabi/field/streamlines.hpp"

namespace clabi {

/// Somewhere for finished lines to go.
class LineSink {
 public:
  virtual ~LineSink() = default;
  virtual void write(const Streamlines& lines) = 0;
};

}  // namespace clabi
