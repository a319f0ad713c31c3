#pragma once

#include <cstddef>
#include <string_view>

#include "clabi/compute/handles.hpp"
#include "compute/memory/token_list.hpp"

namespace clabi::detail {

/// The bytes of an allocation that a command or a mapping uses.
struct UsedBytes {
  cl_mem allocation = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
  bool is_written = false;

  /// Whether OpenCL leaves it undefined to use both regions at once.
  bool conflicts_with(const UsedBytes& other) const {
    return allocation == other.allocation && (is_written || other.is_written) &&
           offset < other.offset + other.size && other.offset < offset + size;
  }
};

inline constexpr std::string_view mapped_advice =
    "is mapped; destroy its Mapping first, or map it as a Buffer<const T> if both only read";

/// The regions that the host has mapped. Drivers do not check that commands keep out of them.
class MappedRegions : public TokenList<UsedBytes> {
 public:
  bool conflict_with(const UsedBytes& region) {
    return find([&](const UsedBytes& each) { return each.conflicts_with(region); }).has_value();
  }
};

}  // namespace clabi::detail
