#pragma once

// Members that are no plain numbers: pointers, bool, size_t and bit-fields.

#include <string>
#include <vector>

#include "layout-check/messages.hpp"
#include "layout/differences.hpp"

namespace clabi::tools {

/// Those of the member at `path`, or null.
const MemberFacts* facts_at(const Record& record, const std::string& path);

/// How kernels get a struct.
struct Usage {
  bool by_value = false;
  /// From OpenCL 2.0 on, a pointer may mean the same on both sides.
  bool may_share_pointers = false;
};

/// What comparing the layouts cannot see.
std::vector<detail::Difference> find_oddities(const Record& host, const Record& device, Usage usage);

}  // namespace clabi::tools
