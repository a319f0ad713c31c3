#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace clabi::detail {

/// Untouched memory that can grow without being copied. Large blocks ask for huge pages, because
/// faulting small ones in takes longer than tracing the lines that fill them.
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        lease_(std::move(other.lease_)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(lease_, other.lease_);
    return *this;
  }
  ~Pages();

  /// Keeps the contents. Returns false, and changes nothing, if the host has no such memory.
  bool try_reserve(std::size_t bytes);
  /// Like try_reserve(), but throws SystemError.
  void reserve(std::size_t bytes);

  void* data() const { return data_; }
  std::size_t size() const { return size_; }
  /// Holds an object that depends on the memory's address, such as a driver's pin. It is destroyed
  /// before the memory moves or is freed.
  std::shared_ptr<void>& lease() { return lease_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<void> lease_;
};

/// A vector that leaves new elements unset.
template <class T>
class HostArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  HostArray() = default;
  explicit HostArray(std::size_t count) { resize(count); }

  void resize(std::size_t count) {
    if (count * sizeof(T) > pages_.size() &&
        !pages_.try_reserve(count * sizeof(T) + pages_.size())) {
      pages_.reserve(count * sizeof(T));
    }
    size_ = count;
  }

  /// Adds `count` elements and returns them.
  std::span<T> extend(std::size_t count) {
    resize(size_ + count);
    return span().last(count);
  }

  /// Reserves room if the host has it. Room that is never touched costs nothing.
  void expect(std::size_t count) { pages_.try_reserve(count * sizeof(T)); }

  std::size_t size() const { return size_; }
  Pages& pages() { return pages_; }
  std::span<T> span() { return {static_cast<T*>(pages_.data()), size_}; }
  std::span<const T> span() const { return {static_cast<const T*>(pages_.data()), size_}; }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace clabi::detail
