#pragma once

#include <vector>

#include "clabi/compute/device.hpp"
#include "clabi/compute/route.hpp"
#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// The routes that are known to be needed before anything is tried. Each parameter is the layout
/// of a value, or null for a pointer or another handle.
std::vector<Route> foreseen_routes(const DeviceInfo& device,
                                   const std::vector<const Layout*>& parameters);

/// Whether it pays to keep this driver's binaries.
bool keeps_binaries(const DeviceInfo& device);

}  // namespace clabi::detail
