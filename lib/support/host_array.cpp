#include "support/host_array.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "clabi/error.hpp"
#include "support/arithmetic.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clabi::detail {
namespace {

#ifdef __linux__
constexpr std::size_t huge_page = std::size_t{2} << 20U;

bool is_mapped(std::size_t size) { return size >= huge_page; }

void* grow_mapping(void* data, std::size_t old_size, std::size_t size) {
  void* grown = is_mapped(old_size) ? mremap(data, old_size, size, MREMAP_MAYMOVE)
                                    : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (grown == MAP_FAILED) return nullptr;
  madvise(grown, size, MADV_HUGEPAGE);
  if (!is_mapped(old_size) && data != nullptr) {
    std::memcpy(grown, data, old_size);
    std::free(data);
  }
  return grown;
}
#endif

void* grow(void* data, [[maybe_unused]] std::size_t old_size, std::size_t& size) {
#ifdef __linux__
  if (is_mapped(size)) {
    size = round_up(size, huge_page);
    return grow_mapping(data, old_size, size);
  }
#endif
  return std::realloc(data, size);
}

}  // namespace

Pages::~Pages() {
  lease_ = nullptr;
#ifdef __linux__
  if (is_mapped(size_)) {
    munmap(data_, size_);
    return;
  }
#endif
  std::free(data_);
}

bool Pages::try_reserve(std::size_t bytes) {
  if (bytes <= size_) return true;
  lease_ = nullptr;
  void* grown = grow(data_, size_, bytes);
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
