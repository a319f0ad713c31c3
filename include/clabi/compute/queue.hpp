#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/compute/detail/memory.hpp"
#include "clabi/compute/device.hpp"
#include "clabi/compute/event.hpp"
#include "clabi/compute/mapping.hpp"

namespace clabi {

template <class T>
class Buffer;

namespace detail {
class QueueState;
}

/// Commands that run on one device, in order. Copies share the queue.
class Queue {
 public:
  /// Creates a new queue.
  explicit Queue(const Device& device);
  /// Adopts an application's queue, and holds a reference to it. If it runs out of order, a barrier
  /// goes before each of clabi's commands.
  Queue(const Device& device, cl_command_queue queue);
  /// The queue that kernels and buffers use when they are given none.
  static Queue default_for(const Device& device);
  /// Creates a new queue whose events have a timing().
  static Queue profiled(const Device& device);

  /// Copies elements to the host, starting at the buffer's index `first`, and waits for them.
  template <class T>
  void read(const Buffer<T>& from, std::span<std::remove_const_t<T>> to,
            std::size_t first = 0) const {
    read_bytes({from.memory_, sizeof(T), first, to.size()}, to.data());
  }

  /// Copies elements into the buffer, starting at its index `first`, and waits for that.
  template <class T>
  void write(const Buffer<T>& to, std::type_identity_t<std::span<const T>> from,
             std::size_t first = 0) const {
    write_bytes({to.memory_, sizeof(T), first, from.size()}, from.data());
  }

  /// Like read(), but returns at once. `to` must live, untouched, until the event has happened.
  template <class T>
  [[nodiscard]] Event enqueue_read(const Buffer<T>& from, std::span<std::remove_const_t<T>> to,
                                   std::size_t first = 0) const {
    return enqueue_read_bytes({from.memory_, sizeof(T), first, to.size()}, to.data());
  }

  /// Like write(), but returns at once. `from` must live, unchanged, until the event has happened,
  /// so it cannot be a temporary container.
  template <class T, std::convertible_to<std::span<const T>> Values>
  requires std::ranges::borrowed_range<Values>
  [[nodiscard]] Event enqueue_write(const Buffer<T>& to, Values&& from,
                                    std::size_t first = 0) const {
    const std::span<const T> values = std::forward<Values>(from);
    return enqueue_write_bytes({to.memory_, sizeof(T), first, values.size()}, values.data());
  }

  /// Waits for the queue, and maps `count` elements from index `first`, or all the rest. While the
  /// mapping lives, commands on those elements are refused, unless both sides only read. The
  /// mapping of a Buffer<const T> only reads.
  template <class T>
  [[nodiscard]] Mapping<T> map(const Buffer<T>& buffer, std::size_t first = 0,
                               std::optional<std::size_t> count = {}) const {
    const detail::Stretch stretch = stretch_of(buffer, first, count);
    return {map_bytes(stretch, !std::is_const_v<T>), stretch.count};
  }

  /// Queues a command that sets `count` elements from index `first`, or all the rest, to `value`.
  template <class T>
  void fill(const Buffer<T>& buffer, const std::type_identity_t<T>& value, std::size_t first = 0,
            std::optional<std::size_t> count = {}) const {
    fill_bytes(stretch_of(buffer, first, count), &value);
  }

  /// Queues a command that sets every byte to zero.
  template <class T>
  void zero(const Buffer<T>& buffer) const {
    zero_bytes({buffer.memory_, sizeof(T), 0, buffer.size()});
  }

  /// Queues a copy of the first `count` elements.
  template <class T>
  void copy(const Buffer<T>& from, const Buffer<std::remove_const_t<T>>& to,
            std::size_t count) const {
    copy_bytes({from.memory_, sizeof(T), 0, count}, {to.memory_, sizeof(T), 0, count});
  }

  /// Queues a copy of `count` elements between two places, which must not overlap.
  template <class T>
  void copy(const Buffer<T>& from, std::size_t from_first, const Buffer<std::remove_const_t<T>>& to,
            std::size_t to_first, std::size_t count) const {
    copy_bytes({from.memory_, sizeof(T), from_first, count},
               {to.memory_, sizeof(T), to_first, count});
  }

  /// Makes all later commands on this queue wait for the events in `after`.
  void barrier(const std::vector<Event>& after) const;

  /// Returns an event that finishes after all the commands queued so far.
  Event mark() const;
  /// Waits for all the commands queued so far.
  void finish() const;

  const Device& device() const { return device_; }
  cl_command_queue handle() const;

 private:
  friend struct detail::Access;
  Queue(Device device, std::shared_ptr<detail::QueueState> state);

  template <class T>
  static detail::Stretch stretch_of(const Buffer<T>& buffer, std::size_t first,
                                    std::optional<std::size_t> count) {
    const std::size_t rest = first < buffer.size() ? buffer.size() - first : 0;
    return {buffer.memory_, sizeof(T), first, count.value_or(rest)};
  }

  void read_bytes(const detail::Stretch& from, void* to) const;
  void write_bytes(const detail::Stretch& to, const void* from) const;
  Event enqueue_read_bytes(const detail::Stretch& from, void* to) const;
  Event enqueue_write_bytes(const detail::Stretch& to, const void* from) const;
  std::shared_ptr<void> map_bytes(const detail::Stretch& stretch, bool is_written) const;
  void fill_bytes(const detail::Stretch& stretch, const void* value) const;
  void zero_bytes(const detail::Stretch& stretch) const;
  void copy_bytes(const detail::Stretch& from, const detail::Stretch& to) const;

  Device device_;
  std::shared_ptr<detail::QueueState> state_;
};

}  // namespace clabi
