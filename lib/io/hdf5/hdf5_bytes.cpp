#include "io/hdf5/hdf5_bytes.hpp"

#include <algorithm>
#include <bit>

#include "io/hdf5/hdf5_library.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {

void Hdf5Fields::require(bool is_sound) const {
  if (is_sound) return;
  throw InputError(failure("damaged_file", "{} is damaged, or the file is cut short", what_));
}

std::string_view Hdf5Fields::bytes(std::uint64_t count) {
  require(count <= left());
  next_ += count;
  return std::string_view(bytes_).substr(next_ - count, count);
}

std::uint64_t Hdf5Fields::number(std::size_t width) {
  const std::string_view digits = bytes(width);
  std::uint64_t value = 0;
  while (width-- > 0) value = value << 8U | static_cast<std::uint8_t>(digits[width]);
  return value;
}

std::string_view Hdf5Fields::text(std::size_t multiple) {
  const std::size_t end = bytes_.find('\0', next_);
  require(end != std::string::npos);
  const std::size_t length = end - next_;
  return bytes(round_up(length + 1, multiple)).substr(0, length);
}

Hdf5Bytes::Hdf5Bytes(const std::string& path)
    : file_(path), size_(std::filesystem::file_size(path)) {
  const std::string what = "the HDF5 superblock";
  while (at(0, 8, what).bytes(8) != "\x89HDF\r\n\x1a\n")
    base_ = std::max<std::uint64_t>(2 * base_, 512);
  Hdf5Fields block = at(8, std::min<std::uint64_t>(room_at(8), 256), what);
  const std::uint64_t version = block.number(1);
  if (version > 3) fail_as_too_new("its superblock");
  if (version < 2) block.skip(4);
  address_width = block.number(1);
  length_width = block.number(1);
  for (const std::size_t width : {address_width, length_width})
    block.require(std::has_single_bit(width) && width >= 2 && width <= 16);
  block.skip(1);
  if (version < 2) {
    most_symbols = 2 * block.number(2);
    most_group_children = 2 * block.number(2);
    block.skip(4);
    if (version == 1) most_chunk_children = 2 * (block.number(4) & 0xffffU);
    block.skip(4 * address_width + length_width);
  } else {
    block.skip(address_width);
    // The superblock's extension, which has a checksum, may allow larger nodes.
    if (!is_null(block.number(address_width)))
      most_symbols = most_group_children = most_chunk_children = UINT16_MAX;
    block.skip(address_width);
  }
  root = block.number(address_width);
}

Hdf5Fields Hdf5Bytes::at(std::uint64_t address, std::uint64_t count, const std::string& what) {
  if (room_at(address) < std::max<std::uint64_t>(count, 1)) Hdf5Fields({}, what).require(false);
  std::string bytes(count, '\0');
  file_.read(base_ + address, std::as_writable_bytes(std::span(bytes)));
  return {std::move(bytes), what};
}

std::uint64_t Hdf5Bytes::room_at(std::uint64_t address) const {
  return base_ < size_ && address < size_ - base_ ? size_ - base_ - address : 0;
}

bool Hdf5Bytes::is_null(std::uint64_t address) const {
  return address == UINT64_MAX >> (64 - 8 * std::min<std::size_t>(address_width, 8));
}

}  // namespace clabi::detail
