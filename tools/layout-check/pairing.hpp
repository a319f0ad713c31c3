#pragma once

#include <string>
#include <vector>

#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

/// What the host has for one struct of the device.
struct Pairing {
  /// Several if --struct names several.
  std::vector<const Record*> hosts;
  /// With no host, why not and what to do. Otherwise a remark on the choice, or nothing.
  std::string remark;
  bool is_ambiguous = false;
};

/// By --struct if it names `device`, and otherwise by any of its names.
Pairing find_hosts(const Record& device, const Reading& host, const std::vector<NamedPair>& pairs);

/// Throws InputError unless the reading has exactly one such struct.
const Record& named_host(const NamedPair& pair, const Reading& host);

bool has_name(const Record& record, const std::string& name);

/// "file:line"
std::string place_of(const Record& record);

}  // namespace clabi::tools
