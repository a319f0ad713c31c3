#include "streamlines/devices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clabi::tools {
namespace {

/// Why `device` would only slow the better ones down, or nothing.
const char* objection_to(const DeviceInfo& device, const std::vector<Device>& better) {
  if (better.empty()) return nullptr;
  if (device.platform == "Oclgrind") return "it is a simulator";
  const auto has_its_cores = [&](const Device& other) {
    return device.type == DeviceType::cpu && other.info().type == DeviceType::cpu &&
           other.info().platform != device.platform;
  };
  return std::ranges::any_of(better, has_its_cores) ? "another driver has the same cores" : nullptr;
}

}  // namespace

DeviceChoice choose_devices(const std::string& selector) {
  const bool takes_all = detail::lower_case(detail::trimmed(selector)) == "all";
  DeviceChoice choice;
  for (const Device& device : Device::matching(selector)) {
    if (const char* objection = objection_to(device.info(), choice.devices)) {
      choice.notes.push_back(fmt::format("{} is left out: {}", device.description(), objection));
      continue;
    }
    choice.devices.push_back(device);
    if (!takes_all) break;
  }
  choice.devices.front().context();
  choice.notes.push_back((choice.devices.size() == 1 ? "the device is " : "the devices are ") +
                         describe_devices(choice.devices));
  return choice;
}

std::string describe_devices(const std::vector<Device>& devices) {
  std::string text;
  for (const Device& device : devices) text += (text.empty() ? "" : "; ") + device.description();
  return text;
}

}  // namespace clabi::tools
