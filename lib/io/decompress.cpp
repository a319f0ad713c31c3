#include "io/decompress.hpp"

#include <cstdint>

#ifdef CLABI_HAS_ZLIB
#include <zlib.h>
#endif
#ifdef CLABI_HAS_LZ4
#include <lz4.h>
#endif
#ifdef CLABI_HAS_LZMA
#include <lzma.h>
#endif

namespace clabi::detail {

#ifdef CLABI_HAS_ZLIB
const Decompressor zlib_decompressor = [](std::span<const std::byte> from,
                                          std::span<std::byte> to) {
  uLongf size = to.size();
  return uncompress(reinterpret_cast<Bytef*>(to.data()), &size,
                    reinterpret_cast<const Bytef*>(from.data()), from.size()) == Z_OK &&
         size == to.size();
};
#else
const Decompressor zlib_decompressor = nullptr;
#endif

#ifdef CLABI_HAS_LZ4
const Decompressor lz4_decompressor = [](std::span<const std::byte> from, std::span<std::byte> to) {
  if (from.size() > INT32_MAX || to.size() > INT32_MAX) return false;
  const int size = static_cast<int>(to.size());
  return LZ4_decompress_safe(reinterpret_cast<const char*>(from.data()),
                             reinterpret_cast<char*>(to.data()), static_cast<int>(from.size()),
                             size) == size;
};
#else
const Decompressor lz4_decompressor = nullptr;
#endif

#ifdef CLABI_HAS_LZMA
const Decompressor lzma_decompressor = [](std::span<const std::byte> from,
                                          std::span<std::byte> to) {
  std::uint64_t memory_limit = std::uint64_t{1} << 30U;
  std::size_t read = 0;
  std::size_t written = 0;
  return lzma_stream_buffer_decode(&memory_limit, 0, nullptr,
                                   reinterpret_cast<const std::uint8_t*>(from.data()), &read,
                                   from.size(), reinterpret_cast<std::uint8_t*>(to.data()),
                                   &written, to.size()) == LZMA_OK &&
         written == to.size();
};
#else
const Decompressor lzma_decompressor = nullptr;
#endif

}  // namespace clabi::detail
