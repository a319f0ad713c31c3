#include "layout/compare.hpp"

#include <fmt/format.h>

#include "layout/leaves.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

bool same_type(const Layout& host, const Layout& device) {
  // C and C++ may give one enum different signs.
  return host.scalar == device.scalar ||
         (host.is_enum && !is_floating(device.scalar) && host.size == device.size);
}

void compare(const Layout& host, const Layout& device, const std::string& path,
             std::vector<std::string>& differences) {
  const auto differ = [&](const std::string& what, const char* property, const auto& on_host,
                          const auto& on_device) {
    differences.push_back(fmt::format("{} has {} {} on the host and {} on the device", what,
                                      property, on_host, on_device));
  };
  for (std::size_t i = 0; i < host.members.size(); ++i) {
    const Member& ours = host.members[i];
    const Member& theirs = device.members.at(i);
    const std::string inner =
        host.kind == Layout::Kind::array ? path + "[0]" : path + "." + ours.name;
    if (ours.offset != theirs.offset) differ(inner, "offset", ours.offset, theirs.offset);
    compare(ours.layout, theirs.layout, inner, differences);
  }
  if (!same_type(host, device)) {
    differ(path, "type", describe_type(host), describe_type(device));
  } else if (host.size != device.size) {
    differ(path, "size", host.size, device.size);
  }
}

}  // namespace

std::vector<std::string> compare_twins(const Layout& host, const Layout& device) {
  std::vector<std::string> differences;
  compare(host, device, describe_type(host), differences);
  return differences;
}

}  // namespace clabi::detail
