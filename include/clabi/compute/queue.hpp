#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "clabi/compute/detail/memory.hpp"
#include "clabi/compute/device.hpp"
#include "clabi/compute/event.hpp"

namespace clabi {

template <class T>
class Buffer;

namespace detail {
class QueueState;
}

/// Commands that run on one device, in order. Copies share the queue.
class Queue {
 public:
  /// A new queue.
  explicit Queue(const Device& device);
  /// Adopts an application's queue, and holds a reference to it. If it runs out of order, a barrier
  /// goes before each of clabi's commands.
  Queue(const Device& device, cl_command_queue queue);
  /// The queue that kernels and buffers use when they are given none.
  static Queue default_for(const Device& device);

  /// Fills `to` from element `first` on, and waits for it.
  template <class T>
  void read(const Buffer<T>& from, std::span<std::remove_const_t<T>> to,
            std::size_t first = 0) const {
    read_bytes({from.memory_, sizeof(T), first, to.size()}, to.data());
  }

  /// Stores `from` from element `first` on, and waits for it.
  template <class T>
  void write(const Buffer<T>& to, std::type_identity_t<std::span<const T>> from,
             std::size_t first = 0) const {
    write_bytes({to.memory_, sizeof(T), first, from.size()}, from.data());
  }

  /// Queues the zeroing of every byte.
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

  /// The end of all that is queued so far, for other queues to wait on.
  Event mark() const;
  /// Waits for all that is queued.
  void finish() const;

  const Device& device() const { return device_; }
  cl_command_queue handle() const;

 private:
  friend struct detail::Access;
  Queue(Device device, std::shared_ptr<detail::QueueState> state);
  void read_bytes(const detail::Stretch& from, void* to) const;
  void write_bytes(const detail::Stretch& to, const void* from) const;
  void zero_bytes(const detail::Stretch& stretch) const;
  void copy_bytes(const detail::Stretch& from, const detail::Stretch& to) const;

  Device device_;
  std::shared_ptr<detail::QueueState> state_;
};

}  // namespace clabi
