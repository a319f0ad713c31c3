#pragma once

// What this process uses of the machine. Only POSIX systems build the programs that need these.

#include <cstdint>
#include <optional>
#include <vector>

namespace clabi::tools {

/// The bytes that this process holds in memory, or 0 where the system does not say.
std::uint64_t resident_bytes();

/// Gives freed memory back to the system, where the allocator can.
void release_freed_memory();

/// Makes allocations fail beyond `bytes` in all. A lower limit stays as it is.
void limit_memory(std::uint64_t bytes);

/// The bytes that this process has read so far. Nothing where the system does not say.
std::optional<std::uint64_t> bytes_read();

/// Whether this process may run on each core, by number. Empty where the system does not say.
std::vector<bool> allowed_cores();

}  // namespace clabi::tools
