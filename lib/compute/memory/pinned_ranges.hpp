#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

namespace clabi::detail {

/// The host memory under a device's Buffer::over buffers, which the driver has pinned.
class PinnedRanges {
 public:
  /// Lists a range until the returned token is destroyed. The token must not outlive this object.
  std::shared_ptr<void> add(const void* start, std::size_t size) {
    const std::lock_guard lock(mutex_);
    const auto added =
        ranges_.insert(ranges_.end(), {reinterpret_cast<std::uintptr_t>(start), size});
    return {nullptr, [this, added](void* /*nothing*/) {
              const std::lock_guard removing(mutex_);
              ranges_.erase(added);
            }};
  }

  /// How many bytes are pinned from `start` on.
  std::size_t bytes_from(const void* start) {
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const std::lock_guard lock(mutex_);
    for (const auto& [first, size] : ranges_) {
      if (address >= first && address - first < size) return size - (address - first);
    }
    return 0;
  }

 private:
  std::mutex mutex_;
  std::list<std::pair<std::uintptr_t, std::size_t>> ranges_;
};

}  // namespace clabi::detail
