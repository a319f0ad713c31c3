#pragma once

#include "clabi/compute/device.hpp"

namespace clabi::detail {

/// Whether the device is a discrete GPU, whose transfers cross a bus.
inline bool has_own_memory(const DeviceInfo& info) {
  return info.type == DeviceType::gpu && !info.shares_host_memory;
}

}  // namespace clabi::detail
