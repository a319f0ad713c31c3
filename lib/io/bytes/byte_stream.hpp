#pragma once

// Bytes of a file from some place on, read forward only.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "io/bytes/input_file.hpp"

namespace clabi::detail {

/// Where the bytes are missing or damaged, it throws InputError with the place.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  virtual void read(std::span<std::byte> to) = 0;
  virtual void skip(std::uint64_t count);
  /// Reads on as far as needed to check what has been read.
  virtual void finish() {}
};

/// `from` is an InputFile or a ByteStream.
template <class Bytes>
std::string take_text(Bytes& from, std::size_t size) {
  std::string text(size, '\0');
  from.read(std::as_writable_bytes(std::span(text)));
  return text;
}

template <class Bytes>
std::uint64_t take_little_endian(Bytes& from, std::size_t size) {
  const std::string bytes = take_text(from, size);
  std::uint64_t value = 0;
  while (size-- > 0) value = value << 8U | static_cast<unsigned char>(bytes[size]);
  return value;
}

/// Its errors give the place as a byte.
InputFile binary_file_at(const std::filesystem::path& path, std::uint64_t start);

std::unique_ptr<ByteStream> plain_bytes(InputFile file);

enum class Deflated { bare, gzip };

/// Deflate cannot pack more bytes than this into one.
inline constexpr std::uint64_t greatest_deflation = 1032;

/// Throws InputError if the build has no zlib.
std::unique_ptr<ByteStream> inflated_bytes(InputFile file, Deflated form);

}  // namespace clabi::detail
