#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "support/platform/program/resources.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace clabi::tools {

std::uint64_t resident_bytes() {
  std::uint64_t all_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void limit_memory(std::uint64_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_DATA, &limit) != 0) return;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

std::optional<std::uint64_t> bytes_read() {
  std::string label;
  std::uint64_t bytes = 0;
  if (std::ifstream("/proc/self/io") >> label >> bytes) return bytes;
  return std::nullopt;
}

std::vector<bool> allowed_cores() {
  std::vector<bool> allowed;
#ifdef CPU_ISSET
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) {
    for (std::size_t i = 0; i < CPU_SETSIZE; ++i) allowed.push_back(CPU_ISSET(i, &cores));
  }
#endif
  return allowed;
}

}  // namespace clabi::tools
