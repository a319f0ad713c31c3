#pragma once

#include <cstddef>
#include <filesystem>

namespace clabi::detail {

/// The bytes that this process can still take, by the least of what the host has available and
/// what its control groups and resource limits leave. The largest number if nothing says.
/// `root` is where /proc and /sys are.
std::size_t free_host_memory(const std::filesystem::path& root = "/");

}  // namespace clabi::detail
