#include "support/platform/free_memory.hpp"

#include <algorithm>
#include <cstdint>

#include "support/platform/windows/win32.hpp"

namespace clabi::detail {

std::size_t free_host_memory(const std::filesystem::path& /*root*/) {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  if (!GlobalMemoryStatusEx(&status)) return SIZE_MAX;
  return static_cast<std::size_t>(std::min(status.ullAvailPhys, status.ullAvailVirtual));
}

}  // namespace clabi::detail
