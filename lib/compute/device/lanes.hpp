#pragma once

#include <cstddef>

#include "clabi/compute/device.hpp"
#include "support/text.hpp"

namespace clabi::detail {

/// About how many floats a device works on at once. Vendors mean very different things by a GPU's
/// compute unit: NVIDIA's has 128 lanes, AMD's 64, and Intel's execution unit 8.
inline std::size_t lane_count(const DeviceInfo& info) {
  if (info.type != DeviceType::gpu) return info.compute_units * info.vector_width;
  const bool is_wide = contains(info.vendor, "NVIDIA") || contains(info.vendor, "Apple");
  return info.compute_units * (is_wide ? 128 : contains(info.vendor, "Intel") ? 8 : 64);
}

}  // namespace clabi::detail
