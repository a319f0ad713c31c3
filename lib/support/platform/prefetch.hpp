#pragma once

namespace clabi::detail {

/// Starts to bring memory into the cache.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // Without a side effect, GCC drops the calls of a function that only prefetches.
  __asm__ volatile("");
#endif
}

}  // namespace clabi::detail
