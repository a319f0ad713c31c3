#include "io/bytes/decompress.hpp"

#include <algorithm>
#include <array>
#include <memory>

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
  // Where a long has 32 bits, a longer block is cut short, and so refused.
  auto size = static_cast<uLongf>(to.size());
  return uncompress(reinterpret_cast<Bytef*>(to.data()), &size,
                    reinterpret_cast<const Bytef*>(from.data()),
                    static_cast<uLong>(from.size())) == Z_OK &&
         size == to.size();
};

namespace {

struct ZlibBlock : z_stream {
  ZlibBlock() : z_stream{} {
    if (inflateInit(this) != Z_OK) throw std::bad_alloc();
  }
  ZlibBlock(const ZlibBlock&) = delete;
  ZlibBlock& operator=(const ZlibBlock&) = delete;
  ~ZlibBlock() { inflateEnd(this); }

  std::array<std::byte, 65536> input{};
};

}  // namespace

std::function<bool(std::span<std::byte>)> open_zlib_block(ByteReader packed,
                                                          std::uint64_t packed_size,
                                                          std::uint64_t size) {
  return [packed = std::move(packed), left = packed_size, size,
          block = std::make_shared<ZlibBlock>()](std::span<std::byte> to) mutable {
    block->next_out = reinterpret_cast<Bytef*>(to.data());
    block->avail_out = static_cast<uInt>(to.size());
    size -= to.size();
    int status = Z_OK;
    // After the last byte comes the checksum.
    while (status == Z_OK && (block->avail_out > 0 || size == 0)) {
      if (block->avail_in == 0) {
        block->next_in = reinterpret_cast<Bytef*>(block->input.data());
        block->avail_in = static_cast<uInt>(std::min<std::uint64_t>(left, block->input.size()));
        packed(std::span(block->input).first(block->avail_in));
        left -= block->avail_in;
      }
      status = inflate(block.get(), Z_NO_FLUSH);
    }
    return block->avail_out == 0 && status == (size == 0 ? Z_STREAM_END : Z_OK);
  };
}
#else
const Decompressor zlib_decompressor = nullptr;

std::function<bool(std::span<std::byte>)> open_zlib_block(ByteReader /*packed*/,
                                                          std::uint64_t /*packed_size*/,
                                                          std::uint64_t /*size*/) {
  return nullptr;
}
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
