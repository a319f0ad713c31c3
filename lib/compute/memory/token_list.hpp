#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace clabi::detail {

/// Items that each stay listed while their token lives. Any thread may use it.
template <class Item>
class TokenList {
 public:
  /// The token must not outlive this object.
  std::shared_ptr<void> add(const Item& item) {
    const std::lock_guard lock(mutex_);
    ++count_;
    return {nullptr, [this, added = items_.insert(items_.end(), item)](void* /*nothing*/) {
              const std::lock_guard removing(mutex_);
              items_.erase(added);
              --count_;
            }};
  }

  template <class Test>
  std::optional<Item> find(const Test& test) {
    if (count_ == 0) return std::nullopt;
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(items_, test);
    return found == items_.end() ? std::nullopt : std::optional(*found);
  }

 private:
  /// With this count, a launch takes no lock while the list is empty.
  std::atomic<std::size_t> count_ = 0;
  std::mutex mutex_;
  std::list<Item> items_;
};

}  // namespace clabi::detail
