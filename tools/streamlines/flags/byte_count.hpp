#pragma once

#include <cstddef>
#include <string>

namespace clabi::tools {

/// Such as 2e9, 500M or 1.5GiB. K, M, G and T count in 1024s, as in `dd` and Slurm, unless just a B
/// follows. Throws InputError.
std::size_t parse_byte_count(const std::string& flag, const std::string& value);

}  // namespace clabi::tools
