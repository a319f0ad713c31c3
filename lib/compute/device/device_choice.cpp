#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "clabi/compute/device.hpp"
#include "clabi/error.hpp"
#include "compute/device/own_memory.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

constexpr const char* no_driver =
    "no OpenCL device was found. Install a driver: `sudo apt install pocl-opencl-icd` runs on any "
    "CPU under Debian and Ubuntu, and a GPU needs its vendor's (NVIDIA's own driver, "
    "intel-opencl-icd, or ROCm or mesa-opencl-icd for AMD). `clinfo -l` shows what is installed";

bool matches(const DeviceInfo& info, std::size_t index, const std::string& selector) {
  using detail::contains;
  using detail::lower_case;
  if (selector.empty() || selector == "all") return true;
  if (selector == "cpu") return info.type == DeviceType::cpu;
  if (selector == "gpu") return info.type == DeviceType::gpu;
  // A longer number is part of a name, as in "4090".
  if (selector.size() <= 2 && selector.find_first_not_of("0123456789") == std::string::npos) {
    return std::stoul(selector) == index;
  }
  if (selector == "pocl") return info.platform == "Portable Computing Language";
  return contains(lower_case(info.name), selector) || contains(lower_case(info.platform), selector);
}

auto merit(const Device& device) {
  const DeviceInfo& info = device.info();
  return std::tuple(info.type == DeviceType::gpu, detail::has_own_memory(info),
                    info.type == DeviceType::cpu, info.compute_units * info.vector_width);
}

}  // namespace

std::vector<Device> Device::matching(std::string_view selector) {
  const std::vector<Device> devices = all();
  if (devices.empty()) throw DeviceError(no_driver);
  const std::string wanted = detail::lower_case(detail::trimmed(selector));
  std::vector<Device> chosen;
  std::string listing;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (matches(devices[i].info(), i, wanted)) chosen.push_back(devices[i]);
    listing += fmt::format("\n  {}: {}", i, devices[i].description());
  }
  if (chosen.empty()) {
    throw DeviceError(
        fmt::format("no OpenCL device matches '{}'. Choose by index or by part of a name:{}",
                    selector, listing));
  }
  std::ranges::stable_sort(chosen, std::greater{}, merit);
  return chosen;
}

Device Device::best() {
  const char* selector = std::getenv("CLABI_DEVICE");
  return matching(selector != nullptr ? selector : "all").front();
}

}  // namespace clabi
