#include "io/vtk_xml_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Padding may come in the middle, since a header is often encoded apart from its data.
class Base64Reader {
 public:
  explicit Base64Reader(InputFile& file) : file_(&file) {}

  void operator()(std::span<std::byte> to) {
    for (std::byte& byte : to) {
      while (bit_count_ < 8) take_digit();
      bit_count_ -= 8;
      byte = static_cast<std::byte>(bits_ >> bit_count_);
    }
  }

 private:
  static constexpr std::uint8_t no_digit = 64;
  static constexpr auto values = [] {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> table{};
    table.fill(no_digit);
    for (std::uint8_t i = 0; i < no_digit; ++i) table[static_cast<std::uint8_t>(digits[i])] = i;
    return table;
  }();

  void take_digit() {
    const int c = file_->get();
    const std::uint8_t value = values[static_cast<std::uint8_t>(c)];
    if (value != no_digit) {
      bits_ = bits_ << 6U | value;
      bit_count_ += 6;
    } else if (c == '=') {
      bit_count_ = 0;
    } else if (!is_space(static_cast<char>(c))) {
      file_->fail("the base64 data is damaged or ends too soon");
    }
  }

  InputFile* file_;
  unsigned bits_ = 0;
  unsigned bit_count_ = 0;
};

std::uint64_t header_word(const ByteReader& bytes, const VtkEncoding& encoding) {
  std::array<std::byte, 8> storage{};
  const auto raw = std::span(storage).first(encoding.header_width);
  bytes(raw);
  if (encoding.order == std::endian::little) std::ranges::reverse(raw);
  std::uint64_t word = 0;
  for (const std::byte byte : raw) word = word << 8U | std::to_integer<std::uint64_t>(byte);
  return word;
}

[[noreturn]] void fail_on_size(InputFile& file, const std::string& array, double stored,
                               std::uint64_t size) {
  file.fail(fmt::format("{} holds {:.0f} bytes, but its extent and type make {}", quote(array),
                        stored, size));
}

class BlockReader {
 public:
  BlockReader(InputFile& file, ByteReader bytes, const VtkEncoding& encoding, std::uint64_t size,
              const std::string& array)
      : file_(&file), bytes_(std::move(bytes)), decompressor_(encoding.decompressor), left_(size) {
    // LZMA, the strongest of the three, reaches about 7,000 to 1.
    constexpr std::uint64_t greatest_ratio = 10000;
    const std::uint64_t count = header_word(bytes_, encoding);
    block_size_ = header_word(bytes_, encoding);
    const std::uint64_t last = header_word(bytes_, encoding);
    file.require(count, encoding.header_width, "compressed blocks of " + quote(array));
    const double stored = (static_cast<double>(count) - 1) * static_cast<double>(block_size_) +
                          static_cast<double>(last > 0 ? last : block_size_);
    if (count == 0 || stored != static_cast<double>(size) || last > block_size_) {
      fail_on_size(file, array, count == 0 ? 0 : stored, size);
    }
    std::uint64_t total = 0;
    while (packed_sizes_.size() < count) {
      total +=
          std::min(packed_sizes_.emplace_back(header_word(bytes_, encoding)), UINT64_MAX / count);
      file.require(total, 1, "compressed bytes of " + quote(array));
    }
    if (size / greatest_ratio > total) {
      file.fail(fmt::format("the {} compressed bytes of {} cannot make the {} that it declares",
                            total, quote(array), size));
    }
  }

  void operator()(std::span<std::byte> to) {
    while (!to.empty()) {
      if (used_ == block_.size()) next_block();
      const std::size_t count = std::min(to.size(), block_.size() - used_);
      std::memcpy(to.data(), &block_[used_], count);
      used_ += count;
      to = to.subspan(count);
    }
  }

 private:
  void next_block() {
    packed_.resize(packed_sizes_.at(blocks_read_++));
    bytes_(packed_);
    block_.resize(std::min(block_size_, left_));
    left_ -= block_.size();
    used_ = 0;
    if (!decompressor_(packed_, block_)) {
      file_->fail(fmt::format("compressed block {} is damaged", blocks_read_));
    }
  }

  InputFile* file_;
  ByteReader bytes_;
  Decompressor decompressor_;
  std::uint64_t left_;
  std::uint64_t block_size_ = 0;
  std::vector<std::uint64_t> packed_sizes_;
  std::size_t blocks_read_ = 0;
  std::vector<std::byte> packed_;
  std::vector<std::byte> block_;
  std::size_t used_ = 0;
};

}  // namespace

ByteReader open_vtk_data(InputFile& file, const VtkEncoding& encoding, std::uint64_t size,
                         const std::string& array) {
  ByteReader bytes = [&file](std::span<std::byte> to) { file.read(to); };
  if (encoding.base64) bytes = Base64Reader(file);
  if (encoding.decompressor != nullptr) {
    return BlockReader(file, std::move(bytes), encoding, size, array);
  }
  const std::uint64_t stored = header_word(bytes, encoding);
  // Some writers count the header too.
  if (stored != size && stored != size + encoding.header_width) {
    fail_on_size(file, array, static_cast<double>(stored), size);
  }
  file.require(size, 1, "bytes of " + quote(array));
  return bytes;
}

}  // namespace clabi::detail
