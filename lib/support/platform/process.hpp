#pragma once

// What the operating system grants this process. These functions are inline because clabi::compute
// needs them too, and it does not link clabi::field, which holds the rest of this folder.

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>

namespace clabi::detail {

/// The number of cores that this process may run on. A batch system or mpirun may bind it to few of
/// the machine's.
inline std::size_t usable_cores() {
#ifdef CPU_COUNT
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&cores));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// The most bytes that a file may get. A write past this limit would end the process.
inline std::uint64_t file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/// Why this process may not write a file or folder that exists. Empty if it may.
inline std::error_code write_refusal(const std::filesystem::path& path) {
  if (access(path.c_str(), W_OK) == 0) return {};
  return {errno, std::generic_category()};
}

/// The folder in which the user's programs keep their caches. Empty if the user has none.
inline std::filesystem::path user_cache_folder() {
  const char* caches = std::getenv("XDG_CACHE_HOME");
  if (caches != nullptr && *caches != '\0') return caches;
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') return {};
  return std::filesystem::path(home) / ".cache";
}

}  // namespace clabi::detail
