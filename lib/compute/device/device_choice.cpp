#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "clabi/compute/device.hpp"
#include "clabi/error.hpp"
#include "compute/device/own_memory.hpp"
#include "compute/opencl.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

constexpr const char* no_driver =
    "Install a driver: `sudo apt update && sudo apt install pocl-opencl-icd` runs on any "
    "CPU under Debian and Ubuntu, and a GPU needs its vendor's (NVIDIA's own driver, "
    "intel-opencl-icd, or ROCm or mesa-opencl-icd for AMD). `clinfo -l` shows what is installed";

constexpr std::string_view pocl_platform = "Portable Computing Language";

/// Advice if PoCL is installed and offers no device, which happens when it cannot make its cache
/// folder. Otherwise it is empty.
std::string advice_on_idle_pocl(const std::vector<Device>& devices) {
  const auto is_offered = [](const Device& each) { return each.info().platform == pocl_platform; };
  const auto is_installed = [](const cl::Platform& each) {
    return detail::trimmed(each.getInfo<CL_PLATFORM_NAME>()) == pocl_platform;
  };
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (std::ranges::any_of(devices, is_offered) || std::ranges::none_of(platforms, is_installed))
    return {};
  return "The driver PoCL is installed but offers no device, usually because it cannot make its "
         "cache folder under HOME. Set POCL_CACHE_DIR to a folder that you can write";
}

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
  if (selector == "pocl") return info.platform == pocl_platform;
  return contains(lower_case(info.name), selector) || contains(lower_case(info.platform), selector);
}

auto merit(const Device& device) {
  const DeviceInfo& info = device.info();
  return std::tuple(info.type == DeviceType::gpu, detail::has_own_memory(info),
                    info.type == DeviceType::cpu, info.lanes());
}

}  // namespace

std::vector<Device> Device::matching(std::string_view selector) {
  const std::vector<Device> devices = all();
  if (devices.empty()) {
    const std::string advice = advice_on_idle_pocl(devices);
    throw DeviceError(detail::failure("no_device", "no OpenCL device was found. {}",
                                      advice.empty() ? no_driver : advice));
  }
  const std::string wanted = detail::lower_case(detail::trimmed(selector));
  std::vector<Device> chosen;
  std::string listing;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const DeviceInfo& info = devices[i].info();
    if (info.lacks.empty() && matches(info, i, wanted)) chosen.push_back(devices[i]);
    listing += fmt::format("\n  {}: {}", i, devices[i].description());
  }
  if (std::ranges::none_of(devices, [](const Device& each) { return each.info().lacks.empty(); })) {
    throw DeviceError(
        detail::failure("no_device", "no OpenCL device can be used:{}\n{}", listing, no_driver));
  }
  if (chosen.empty()) {
    const std::string advice = advice_on_idle_pocl(devices);
    throw DeviceError(detail::failure(
        "no_matching_device",
        "no OpenCL device matches '{}'. Choose by index or by part of a name:{}{}{}", selector,
        listing, advice.empty() ? "" : "\n", advice));
  }
  std::ranges::stable_sort(chosen, std::greater{}, merit);
  return chosen;
}

Device Device::best() {
  const char* selector = std::getenv("CLABI_DEVICE");
  return matching(selector != nullptr ? selector : "all").front();
}

}  // namespace clabi
