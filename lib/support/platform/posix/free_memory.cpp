#include "support/platform/free_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The number after `key` at the start of a line, or with no key the file's first word.
std::optional<std::size_t> bytes_in(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  const std::size_t at = key.empty() ? 0 : 1;
  for (std::string line; std::getline(file, line);) {
    const auto words = words_of(line);
    if (words.size() <= at || (!key.empty() && words.front() != key)) continue;
    const auto number = parse_integer<std::size_t>(words[at]);
    return number && words.back() == "kB" ? *number * 1024 : number;
  }
  return std::nullopt;
}

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// A control group counts cached files as used memory, but the kernel drops them on demand.
std::size_t left_in_group(const std::filesystem::path& group, bool is_v2) {
  const auto limit = bytes_in(group / (is_v2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return SIZE_MAX;
  std::size_t used =
      bytes_in(group / (is_v2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
  for (const std::string key : {"active_file", "inactive_file"}) {
    used = left_of(used, bytes_in(group / "memory.stat", is_v2 ? key : "total_" + key).value_or(0));
  }
  return left_of(*limit, used);
}

/// Any group above the process's own may have the limit. A container sees its group as the top.
std::size_t left_in_groups(const std::filesystem::path& root) {
  std::size_t least = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_v2 = line.starts_with("0::");
    const std::size_t path_start = line.find(":/");
    if (path_start == std::string::npos) continue;
    if (!is_v2 && !contains(line.substr(0, path_start), "memory")) continue;
    std::filesystem::path group = root / (is_v2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    least = std::min(least, left_in_group(group, is_v2));
    for (const auto& name : std::filesystem::path(line.substr(path_start + 2))) {
      least = std::min(least, left_in_group(group /= name, is_v2));
    }
  }
  return least;
}

}  // namespace

std::size_t free_host_memory(const std::filesystem::path& root) {
  std::size_t least = std::min(bytes_in(root / "proc/meminfo", "MemAvailable:").value_or(SIZE_MAX),
                               left_in_groups(root));
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const std::size_t used = bytes_in(root / "proc/self/status", key).value_or(0);
    least = std::min(least, left_of(limit.rlim_cur, used));
  }
  return least;
}

}  // namespace clabi::detail
