#pragma once

#include <cstddef>
#include <memory>

#include "clabi/compute/device.hpp"

namespace clabi::detail {

struct MemoryState;
struct Stretch;

/// The untyped core of a Buffer.
class Memory {
 public:
  Memory() = default;
  /// With `host`, the device works on that memory.
  Memory(const Device& device, std::size_t count, std::size_t element_size, void* host = nullptr);
  Memory(const Device& device, cl_mem adopted);
  /// A sub-buffer.
  explicit Memory(const Stretch& part);

  std::size_t bytes() const;
  cl_mem handle() const;
  /// Throws if the buffer was default-constructed.
  const Device& device() const;

 private:
  friend struct Access;
  std::shared_ptr<const MemoryState> state_;
};

/// Elements `first` to `first + count` of a buffer.
struct Stretch {
  const Memory& memory;
  std::size_t element_size;
  std::size_t first;
  std::size_t count;
};

}  // namespace clabi::detail
