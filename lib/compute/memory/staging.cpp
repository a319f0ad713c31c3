#include "compute/memory/staging.hpp"

#include <atomic>
#include <cstring>

#include "support/parallel.hpp"

namespace clabi::detail {

Staging::~Staging() {
  for (const Slot& slot : slots_) mapping_queue_.enqueueUnmapMemObject(slot.buffer, slot.pinned);
  if (!slots_.empty()) mapping_queue_.finish();
}

template <class Move>
cl_int Staging::in_pieces(const cl::CommandQueue& queue, std::size_t size, const Move& move) {
  const std::lock_guard lock(mutex_);
  const std::size_t threads = thread_count(size, slot_size);
  while (slots_.size() < threads) {
    mapping_queue_ = queue;
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, slot_size,
                            nullptr, &status);
    if (status != CL_SUCCESS) return status;
    void* pinned = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, slot_size,
                                          nullptr, nullptr, &status);
    if (status != CL_SUCCESS) return status;
    slots_.push_back({buffer, pinned});
  }
  std::atomic<std::size_t> next = 0;
  std::atomic<cl_int> failure = CL_SUCCESS;
  run_in_parallel(threads, [&](std::size_t thread) {
    for (auto start = next.fetch_add(slot_size); start < size && failure == CL_SUCCESS;
         start = next.fetch_add(slot_size)) {
      const cl_int status = move(slots_[thread].pinned, start, std::min(slot_size, size - start));
      if (status != CL_SUCCESS) failure = status;
    }
  });
  return failure;
}

cl_int Staging::read(const cl::CommandQueue& queue, const cl::Buffer& from, std::size_t offset,
                     std::size_t size, std::byte* to) {
  return in_pieces(queue, size, [&](void* pinned, std::size_t start, std::size_t count) {
    const cl_int status = queue.enqueueReadBuffer(from, CL_TRUE, offset + start, count, pinned);
    std::memcpy(to + start, pinned, count);
    return status;
  });
}

cl_int Staging::write(const cl::CommandQueue& queue, const cl::Buffer& to, std::size_t offset,
                      std::size_t size, const std::byte* from) {
  return in_pieces(queue, size, [&](void* pinned, std::size_t start, std::size_t count) {
    std::memcpy(pinned, from + start, count);
    // A blocking write may return with the data still on its way.
    cl::Event done;
    const cl_int status =
        queue.enqueueWriteBuffer(to, CL_FALSE, offset + start, count, pinned, nullptr, &done);
    return status != CL_SUCCESS ? status : done.wait();
  });
}

}  // namespace clabi::detail
