#pragma once

// What the operating system grants this process. These functions are inline because clabi::compute
// needs them too, and it does not link clabi::field, which holds the rest of this folder.

#ifdef _WIN32
#include <io.h>
#else
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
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
#ifndef _WIN32
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0) return limit.rlim_cur;
#endif
  return UINT64_MAX;
}

/// Why this process may not write a file or folder that exists. Empty if it may.
inline std::error_code write_refusal(const std::filesystem::path& path) {
#ifdef _WIN32
  constexpr int write_permission = 2;
  if (_waccess(path.c_str(), write_permission) == 0) return {};
#else
  if (access(path.c_str(), W_OK) == 0) return {};
#endif
  return {errno, std::generic_category()};
}

/// The path in an environment variable, if that is set. Windows would narrow it to its code page.
inline std::optional<std::filesystem::path> path_in_variable(const std::string& name) {
#ifdef _WIN32
  const wchar_t* value = _wgetenv(std::filesystem::path(name).c_str());
#else
  const char* value = std::getenv(name.c_str());
#endif
  if (value == nullptr) return std::nullopt;
  return value;
}

/// Sets an environment variable, or with a null `value` removes it.
inline void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value != nullptr ? value : "");
#else
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);
#endif
}

/// The folder in which the user's programs keep their caches. Empty if the user has none.
inline std::filesystem::path user_cache_folder() {
#ifdef _WIN32
  return path_in_variable("LOCALAPPDATA").value_or("");
#else
  std::filesystem::path caches = path_in_variable("XDG_CACHE_HOME").value_or("");
  if (!caches.empty()) return caches;
  const std::filesystem::path home = path_in_variable("HOME").value_or("");
  return home.empty() ? home : home / ".cache";
#endif
}

}  // namespace clabi::detail
