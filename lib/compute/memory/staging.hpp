#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "compute/opencl.hpp"

namespace clabi::detail {

/// Staging buffers for large transfers to and from a discrete GPU. The bus runs at full speed only
/// with pinned memory, and pinning is slow, so several threads each copy through one pinned buffer
/// that is kept.
class Staging {
 public:
  static constexpr std::size_t slot_size = std::size_t{2} << 20U;

  Staging() = default;
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// These return OpenCL's status.
  cl_int read(const cl::CommandQueue& queue, const cl::Buffer& from, std::size_t offset,
              std::size_t size, std::byte* to);
  cl_int write(const cl::CommandQueue& queue, const cl::Buffer& to, std::size_t offset,
               std::size_t size, const std::byte* from);

 private:
  struct Slot {
    cl::Buffer buffer;
    void* pinned;
  };

  template <class Move>
  cl_int in_pieces(const cl::CommandQueue& queue, std::size_t size, const Move& move);

  std::mutex mutex_;
  cl::CommandQueue mapping_queue_;
  std::vector<Slot> slots_;
};

}  // namespace clabi::detail
