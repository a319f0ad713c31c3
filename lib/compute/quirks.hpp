#pragma once

#include <string>
#include <vector>

#include "clabi/compute/device.hpp"
#include "clabi/compute/route.hpp"
#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// The routes that are known to be needed before anything is tried. Each parameter is the layout
/// of a value, or null for a pointer or another handle.
std::vector<Route> foreseen_routes(const DeviceInfo& device,
                                   const std::vector<const Layout*>& parameters);

/// `flags`, and any others that the driver needs to compile a program with these structs rightly.
std::string with_needed_flags(std::string flags, const DeviceInfo& device,
                              const std::vector<Layout>& structs);

enum class Remedy {
  pass_through_buffer,
  /// Through a buffer, but only where earlier arguments may leave a CPU's stack off 16 bytes.
  keep_off_uneven_stack,
  assemble_unoptimised,
  spell_triples_as_bytes,
  declare_tail_padding,
  build_from_source,
  trust_device_group_limit,
  retry_without_argument_info
};

/// Whether the device's driver needs a remedy that does not depend on a struct.
bool needs(const DeviceInfo& device, Remedy remedy);

}  // namespace clabi::detail
