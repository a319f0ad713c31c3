#pragma once

#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "streamlines/console.hpp"

namespace clabi::tools {

/// The best device that `selector` names, or each one for "all". The first has been started.
std::vector<Device> choose_devices(const std::string& selector);

void tell_of_devices(const std::vector<Device>& chosen, const std::vector<Device>& used,
                     Console& console);

/// In one line.
std::string describe_devices(const std::vector<Device>& devices);

}  // namespace clabi::tools
