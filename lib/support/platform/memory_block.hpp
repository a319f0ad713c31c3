#pragma once

#include <cstddef>

namespace clabi::detail {

/// Enlarges a block of `old_size` bytes, or makes one if `data` is null, and rounds `size` up to
/// what it got. A large block grows without a copy, in huge pages. Returns null, and leaves the
/// block as it was, if the host has no such memory.
void* grow_block(void* data, std::size_t old_size, std::size_t& size);

/// `size` is the one that grow_block() last gave.
void free_block(void* data, std::size_t size);

/// Gives memory in huge pages that std::free() takes back, for another library to own. Returns null
/// if the size is too small to gain by that, or the system has no such memory.
void* allocate_huge_pages(std::size_t size);

}  // namespace clabi::detail
