#pragma once

#include "clabi/compute/device.hpp"
#include "support/host_array.hpp"

namespace clabi::detail {

/// Lets a device with memory of its own reach the first `bytes` of `pages` at the full speed of
/// its bus, until they move. That takes as long as a few transfers, so it pays only on reuse.
void pin(Pages& pages, std::size_t bytes, const Device& device);

}  // namespace clabi::detail
