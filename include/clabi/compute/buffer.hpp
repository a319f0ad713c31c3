#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/compute/detail/memory.hpp"
#include "clabi/compute/queue.hpp"

namespace clabi {

namespace detail {
template <class T>
struct Passing;
}

/// An array in device memory: a `global T*` parameter. Copies share the memory. Kernels may only
/// read a `Buffer<const T>`.
template <class T>
class Buffer {
 public:
  using value_type = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<value_type>,
                "clabi: only trivially copyable types can be sent to a device");

  /// An empty buffer, which a kernel gets as a null pointer.
  Buffer() = default;

  /// Allocates `count` elements, and leaves them uninitialised.
  Buffer(const Device& device, std::size_t count) : memory_(device, count, sizeof(T)) {}

  /// Allocates a buffer, and copies `values` into it.
  Buffer(const Device& device, std::span<const value_type> values) : Buffer(device, values.size()) {
    write(values);
  }

  /// Converts a Buffer<T> to a Buffer<const T> with the same memory.
  template <class Mutable>
  requires std::is_same_v<const Mutable, T> Buffer(const Buffer<Mutable>& other)
      : memory_(other.memory_) {}

  /// Adopts an application's buffer, and holds a reference to it.
  static Buffer adopt(const Device& device, cl_mem handle) {
    return Buffer(detail::Memory(device, handle));
  }

  /// Wraps your own memory, which must outlive the commands that use it. A device that shares the
  /// host's memory uses it without a copy. To see what kernels wrote, read the buffer into
  /// `values`. While the buffer lives, transfers between a GPU and that memory are direct.
  static Buffer over(const Device& device, std::span<T> values) {
    return Buffer(
        detail::Memory(device, values.size(), sizeof(T), const_cast<value_type*>(values.data())));
  }

  /// Returns a buffer that shares `count` of this one's elements, from index `first`. It must begin
  /// at a multiple of DeviceInfo::sub_buffer_alignment bytes.
  Buffer sub_buffer(std::size_t first, std::size_t count) const {
    return Buffer(detail::Memory(detail::Stretch{memory_, sizeof(T), first, count}));
  }

  /// The number of elements.
  std::size_t size() const { return memory_.bytes() / sizeof(T); }
  cl_mem handle() const { return memory_.handle(); }

  /// Waits for the device's default queue, and returns all the elements.
  std::vector<value_type> read() const {
    std::vector<value_type> values(size());
    if (!values.empty()) Queue::default_for(memory_.device()).read(*this, std::span(values));
    return values;
  }

  /// Stores `values` from element `first` on, through the default queue.
  void write(std::span<const value_type> values, std::size_t first = 0) const {
    Queue::default_for(memory_.device()).write(*this, values, first);
  }

 private:
  template <class>
  friend class Buffer;
  template <class>
  friend struct detail::Passing;
  friend class Queue;
  explicit Buffer(detail::Memory memory) : memory_(std::move(memory)) {}

  detail::Memory memory_;
};

/// In a kernel's signature, a `constant T*` parameter. It takes a Buffer.
template <class T>
struct Constant;

/// In a kernel's signature, a Buffer that must have an element for each work-item.
template <class T>
struct PerItem;

/// A `local T*` parameter: `count` elements for each group.
template <class T>
struct Local {
  std::size_t count;
};

}  // namespace clabi
