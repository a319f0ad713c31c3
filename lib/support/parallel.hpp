#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

#include "support/platform/process.hpp"

namespace clabi::detail {

/// How many threads `count` items deserve, if each is to get at least `grain` of them.
inline std::size_t thread_count(std::size_t count, std::size_t grain) {
  // Past this many, memory bandwidth gives out and starting threads costs more than it saves.
  constexpr std::size_t most = 12;
  static const std::size_t cores = usable_cores();
  return std::clamp<std::size_t>(count / grain, 1, std::min(cores, most));
}

/// Calls work(0) to work(threads - 1) at once, and passes on an exception from any of them.
template <class Work>
void run_in_parallel(std::size_t threads, const Work& work) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, [&, i] { work(i); }));
  }
  work(0);
  for (auto& other : others) other.get();
}

/// Calls work(begin, end) on ranges that together cover 0 to `count`. Threads take them as they
/// come, since a new one may wait milliseconds for a core.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, const Work& work) {
  const std::size_t threads = thread_count(count, grain);
  const std::size_t ranges = threads == 1 ? 1 : std::min(count, 8 * threads);
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](std::size_t /*thread*/) {
    for (std::size_t i = next++; i < ranges; i = next++)
      work(count * i / ranges, count * (i + 1) / ranges);
  });
}

}  // namespace clabi::detail
