#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "io/bytes/numbers.hpp"

namespace clabi::detail {

/// Above any that is real: LZMA, the strongest here, reaches about 7,000 to 1.
inline constexpr std::uint64_t greatest_compression = 10000;

/// Returns whether `from` was whole, and expanded to exactly the size of `to`.
using Decompressor = bool (*)(std::span<const std::byte> from, std::span<std::byte> to);

// Each is null if its library was missing from the build.
extern const Decompressor zlib_decompressor;
extern const Decompressor lz4_decompressor;
extern const Decompressor lzma_decompressor;

/// For a zlib block too large to hold twice. The result fills its argument with the next of the
/// block's `size` bytes, and returns false if they are damaged.
std::function<bool(std::span<std::byte>)> open_zlib_block(ByteReader packed,
                                                          std::uint64_t packed_size,
                                                          std::uint64_t size);

}  // namespace clabi::detail
