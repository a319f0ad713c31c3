#include "support/host_array.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "support/platform/memory_block.hpp"

namespace clabi::detail {

Pages::~Pages() {
  lease_ = nullptr;
  free_block(data_, size_);
}

bool Pages::try_reserve(std::size_t bytes) {
  if (bytes <= size_) return true;
  lease_ = nullptr;
  void* grown = grow_block(data_, size_, bytes);
  if (grown == nullptr) return false;
  data_ = grown;
  size_ = bytes;
  return true;
}

void Pages::reserve(std::size_t bytes) {
  if (try_reserve(bytes)) return;
  throw SystemError(fmt::format(
      "the host cannot spare {} MB of memory; use a smaller field, fewer seeds or shorter lines",
      bytes >> 20U));
}

}  // namespace clabi::detail
