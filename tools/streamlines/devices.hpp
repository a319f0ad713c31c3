#pragma once

#include <string>
#include <vector>

#include "clabi/compute/device.hpp"

namespace clabi::tools {

struct DeviceChoice {
  /// Best first, and never empty.
  std::vector<Device> devices;
  /// For the user: what was chosen, and what was left out.
  std::vector<std::string> notes;
};

/// The best device that `selector` names, or for "all" each one that adds speed. Their drivers have
/// started.
DeviceChoice choose_devices(const std::string& selector);

/// In one line.
std::string describe_devices(const std::vector<Device>& devices);

}  // namespace clabi::tools
