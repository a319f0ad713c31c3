#include "support/platform/memory_block.hpp"

#include <cstdlib>
#include <cstring>

#include "support/arithmetic.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace clabi::detail {

#ifdef __linux__
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

bool is_mapped(std::size_t size) { return size >= huge_page; }

}  // namespace

void* grow_block(void* data, std::size_t old_size, std::size_t& size) {
  if (!is_mapped(size)) return std::realloc(data, size);
  size = round_up(size, huge_page);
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

void free_block(void* data, std::size_t size) {
  if (is_mapped(size)) {
    munmap(data, size);
  } else {
    std::free(data);
  }
}

void* allocate_huge_pages(std::size_t size) {
  if (!is_mapped(size)) return nullptr;
  void* data = std::aligned_alloc(huge_page, round_up(size, huge_page));
  if (data != nullptr) madvise(data, round_up(size, huge_page), MADV_HUGEPAGE);
  return data;
}
#else
void* grow_block(void* data, std::size_t /*old_size*/, std::size_t& size) {
  return std::realloc(data, size);
}

void free_block(void* data, std::size_t /*size*/) { std::free(data); }

void* allocate_huge_pages(std::size_t /*size*/) { return nullptr; }
#endif

}  // namespace clabi::detail
