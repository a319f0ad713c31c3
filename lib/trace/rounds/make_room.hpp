#pragma once

#include "clabi/compute/buffer.hpp"

namespace clabi::detail {

/// Makes `buffer` hold at least `count` elements. Its contents are lost if it grows.
template <class T>
void make_room(Buffer<T>& buffer, const Device& device, std::size_t count) {
  if (buffer.size() >= count) return;
  buffer = {};
  buffer = Buffer<T>(device, count);
}

}  // namespace clabi::detail
