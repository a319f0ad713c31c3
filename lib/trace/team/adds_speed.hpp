#pragma once

#include <algorithm>
#include <span>

#include "clabi/compute/device.hpp"

namespace clabi::detail {

/// Says whether `device`, one of `all`, is worth a share of the seeds. An emulator is not, and a
/// second driver for the CPU has the same cores as the first.
inline bool adds_speed(const DeviceInfo& device, std::span<const DeviceInfo> all) {
  if (device.platform == "Oclgrind") return false;
  return device.type != DeviceType::cpu ||
         device.platform == std::ranges::find(all, DeviceType::cpu, &DeviceInfo::type)->platform;
}

}  // namespace clabi::detail
