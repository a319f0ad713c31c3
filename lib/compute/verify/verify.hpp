#pragma once

#include <vector>

#include "compute/verify/signature.hpp"

namespace clabi::detail {

/// Throws LayoutError if the device cannot hold this type at all.
void require_support(const DeviceInfo& info, const Layout& layout);

/// Finds routes by which the arguments arrive intact on the device, or throws LayoutError. It
/// keeps those that `routes` has already.
std::vector<Route> verified_routes(const ProgramState& program, const Signature& signature,
                                   std::vector<Route> routes);

}  // namespace clabi::detail
