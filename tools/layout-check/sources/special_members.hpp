#pragma once

// Members that are not plain numbers: pointers, bool, size_t and bit-fields.

#include <string>
#include <vector>

#include "layout-check/messages.hpp"
#include "layout/differences.hpp"

namespace clabi::tools {

/// The facts about the member at `path`, or null.
const MemberFacts* facts_at(const Record& record, const std::string& path);
SpecialType special_type_at(const Record& record, const std::string& path);

/// How kernels get a struct.
struct Usage {
  bool by_value = false;
  /// From OpenCL 2.0 on, a pointer may mean the same on both sides.
  bool may_share_pointers = false;
};

/// Compares the host's layout with `measured`, one device's layout of `device`, and adds what
/// layouts cannot show. Errors come first.
std::vector<detail::Difference> compare_records(const Record& host, const Record& device,
                                                const Layout& measured, Usage usage,
                                                detail::Signs signs);

}  // namespace clabi::tools
