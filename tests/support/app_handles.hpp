#pragma once

// What an application makes for itself, with OpenCL's C interface.

#include <vector>

#include "clabi/compute.hpp"
#include "compute/opencl.hpp"
#include "support/testing.hpp"

namespace clabi::testing {

/// Null if the device has no such queue.
inline cl::CommandQueue app_queue(const Device& owner, cl_command_queue_properties properties = 0) {
  return cl::CommandQueue(clCreateCommandQueue(owner.context(), owner.id(), properties, nullptr));
}

template <class T>
Buffer<T> app_buffer(std::size_t count, cl_mem_flags flags = CL_MEM_READ_WRITE) {
  const cl::Buffer made(
      clCreateBuffer(device().context(), flags, count * sizeof(T), nullptr, nullptr));
  return Buffer<T>::adopt(device(), made());
}

/// The first `count` elements, whatever the buffer's flags.
template <class T>
std::vector<T> contents_of(const Buffer<T>& buffer, std::size_t count) {
  const Buffer<T> plain(device(), count);
  Queue::default_for(device()).copy(buffer, plain, count);
  return plain.read();
}

}  // namespace clabi::testing
