#pragma once

#include <string>
#include <vector>

#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

/// What the host has for one struct of the device.
struct Pairing {
  /// There are several hosts only if --struct names several.
  std::vector<const Record*> hosts;
  /// Why there is no host and what to do, or else a remark on the choice, or empty.
  std::string remark;
  bool is_ambiguous = false;
};

/// Pairs `device` as --struct says, or else by any of its names.
Pairing find_hosts(const Record& device, const Reading& host, const std::vector<NamedPair>& pairs);

/// Throws InputError unless the reading has exactly one such struct.
const Record& named_host(const NamedPair& pair, const Reading& host);

bool has_name(const Record& record, const std::string& name);

/// "file:line"
std::string place_of(const Record& record);

}  // namespace clabi::tools
