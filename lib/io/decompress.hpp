#pragma once

#include <cstddef>
#include <span>

namespace clabi::detail {

/// Returns whether `from` was whole, and expanded to exactly the size of `to`.
using Decompressor = bool (*)(std::span<const std::byte> from, std::span<std::byte> to);

// Each is null if its library was missing from the build.
extern const Decompressor zlib_decompressor;
extern const Decompressor lz4_decompressor;
extern const Decompressor lzma_decompressor;

}  // namespace clabi::detail
