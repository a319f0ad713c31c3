#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "compute/memory/token_list.hpp"

namespace clabi::detail {

/// The host memory under a device's Buffer::over buffers, which the driver has pinned.
class PinnedRanges {
 public:
  /// Lists a range until the returned token is destroyed. The token must not outlive this object.
  std::shared_ptr<void> add(const void* start, std::size_t size) {
    return ranges_.add({reinterpret_cast<std::uintptr_t>(start), size});
  }

  /// How many bytes are pinned from `start` on.
  std::size_t bytes_from(const void* start) {
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const auto found = ranges_.find([&](const Pinned& each) {
      return address >= each.first && address - each.first < each.size;
    });
    return found ? found->size - (address - found->first) : 0;
  }

 private:
  struct Pinned {
    std::uintptr_t first;
    std::size_t size;
  };

  TokenList<Pinned> ranges_;
};

}  // namespace clabi::detail
