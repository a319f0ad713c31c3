#pragma once

#include <vector>

#include "layout-check/drivers/device_prober.hpp"
#include "layout-check/report/source_report.hpp"

namespace clabi::tools {

/// Sends test bytes through each distinct list of arguments, on each device. `structs` are in the
/// order of the records that the kernels refer to.
std::vector<Trip> make_trips(const std::vector<KernelSignature>& kernels,
                             const std::vector<StructReport>& structs,
                             const std::vector<DeviceProber>& probers);

}  // namespace clabi::tools
