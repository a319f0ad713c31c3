#include "streamlines/devices.hpp"

#include <algorithm>

#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::tools {

std::vector<Device> choose_devices(const std::string& selector) {
  std::vector<Device> devices = Device::matching(selector);
  if (detail::lower_case(detail::trimmed(selector)) != "all")
    devices.erase(devices.begin() + 1, devices.end());
  devices.front().context();
  return devices;
}

void tell_of_devices(const std::vector<Device>& chosen, const std::vector<Device>& used,
                     Console& console) {
  for (const Device& device : chosen) {
    if (std::ranges::count(used, device.id(), &Device::id) == 0)
      console.tell(detail::note("device_left_out", "{} is left out: it would add no speed",
                                device.description()));
  }
  console.report((used.size() == 1 ? "the device is " : "the devices are ") +
                 describe_devices(used));
}

std::string describe_devices(const std::vector<Device>& devices) {
  std::string text;
  for (const Device& device : devices) text += (text.empty() ? "" : "; ") + device.description();
  return text;
}

}  // namespace clabi::tools
