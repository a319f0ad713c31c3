#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

#include "clabi/compute/handles.hpp"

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
class MappedRegions {
 public:
  /// Lists a region until the returned token is destroyed. The token must not outlive this object.
  std::shared_ptr<void> add(const UsedBytes& region) {
    const std::lock_guard lock(mutex_);
    ++count_;
    return {nullptr, [this, added = regions_.insert(regions_.end(), region)](void* /*nothing*/) {
              const std::lock_guard removing(mutex_);
              regions_.erase(added);
              --count_;
            }};
  }

  bool conflict_with(const UsedBytes& region) {
    if (count_ == 0) return false;
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(regions_,
                               [&](const UsedBytes& each) { return each.conflicts_with(region); });
  }

 private:
  /// With this count, a launch takes no lock while nothing is mapped.
  std::atomic<std::size_t> count_ = 0;
  std::mutex mutex_;
  std::list<UsedBytes> regions_;
};

}  // namespace clabi::detail
