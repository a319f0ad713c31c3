#include "io/vtk/vtk_xml_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "io/bytes/base64.hpp"
#include "support/arithmetic.hpp"
#include "support/host_array.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Padding may come in the middle, since a header is often encoded apart from its data.
class Base64Reader {
 public:
  explicit Base64Reader(InputFile& file) : file_(&file) {}

  void operator()(std::span<std::byte> to) {
    while (!to.empty()) {
      if (bit_count_ == 0) to = take_groups(to);
      if (to.empty()) return;
      while (bit_count_ < 8) take_digit();
      bit_count_ -= 8;
      to.front() = static_cast<std::byte>(bits_ >> bit_count_);
      to = to.subspan(1);
    }
  }

 private:
  /// Takes four digits at a time for as long as it can, and returns the room that is left.
  std::span<std::byte> take_groups(std::span<std::byte> to) {
    const std::size_t groups = decode_base64_groups(file_->buffered(), to);
    file_->seek(file_->position() + 4 * groups);
    return to.subspan(3 * groups);
  }

  void take_digit() {
    const int c = file_->get();
    const std::uint8_t value = base64_values[static_cast<std::uint8_t>(c)];
    if (value != no_base64_digit) {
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
  file.fail(fmt::format("{} holds {:.0f} bytes, but its piece and type make {}", quote(array),
                        stored, size));
}

ByteReader stored_bytes(InputFile& file, const VtkEncoding& encoding) {
  if (encoding.base64) return Base64Reader(file);
  return [&file](std::span<std::byte> to) { file.read(to); };
}

void require_bytes(InputFile& file, const VtkEncoding& encoding, std::uint64_t size,
                   const std::string& what) {
  file.require(encoding.base64 ? size + size / 3 : size, 1, what);
}

class CompressedReader {
 public:
  CompressedReader(InputFile& file, const VtkEncoding& encoding, std::uint64_t size,
                   const std::string& array)
      : file_(&file),
        bytes_(std::make_shared<ByteReader>(stored_bytes(file, encoding))),
        decompressor_(encoding.decompressor),
        array_(quote(array)),
        left_(size) {
    const std::uint64_t count = header_word(*bytes_, encoding);
    block_size_ = header_word(*bytes_, encoding);
    const std::uint64_t last = header_word(*bytes_, encoding);
    file.require(count, encoding.header_width, "compressed blocks of " + array_);
    const double stored = (static_cast<double>(count) - 1) * static_cast<double>(block_size_) +
                          static_cast<double>(last > 0 ? last : block_size_);
    if (count == 0 || stored != static_cast<double>(size) || (count > 1 && last > block_size_)) {
      fail_on_size(file, array, count == 0 ? 0 : stored, size);
    }
    if (count == 1) block_size_ = size;
    std::uint64_t total = 0;
    while (packed_sizes_.size() < count) {
      const std::uint64_t packed = packed_sizes_.emplace_back(header_word(*bytes_, encoding));
      total = std::min(total + std::min(packed, UINT64_MAX / 4), UINT64_MAX / 4);
    }
    require_bytes(file, encoding, total, "compressed bytes of " + array_);
    if (size / greatest_compression > total) {
      file.fail(fmt::format("the {} compressed bytes of {} cannot make the {} that it declares",
                            total, array_, size));
    }
  }

  void operator()(std::span<std::byte> to) {
    while (!to.empty()) {
      if (used_ == ready_->size()) refill();
      const std::size_t count = std::min(to.size(), ready_->size() - used_);
      std::memcpy(to.data(), &ready_->span()[used_], count);
      used_ += count;
      to = to.subspan(count);
    }
  }

 private:
  static constexpr std::uint64_t batch_size = std::uint64_t{1} << 22U;

  [[noreturn]] void fail_in(std::size_t block) {
    file_->fail(fmt::format("compressed block {} of {} is damaged", block + 1, array_));
  }

  void refill() {
    if (block_size_ > batch_size && decompressor_ == zlib_decompressor) {
      take_part_of_block();
    } else {
      take_blocks();
    }
    left_ -= ready_->size();
    used_ = 0;
  }

  /// Some writers make the whole array one block.
  void take_part_of_block() {
    if (left_in_block_ == 0) {
      left_in_block_ = std::min(block_size_, left_);
      large_block_ = open_zlib_block([bytes = bytes_](std::span<std::byte> to) { (*bytes)(to); },
                                     packed_sizes_.at(blocks_read_++), left_in_block_);
    }
    ready_->resize(std::min(left_in_block_, batch_size));
    left_in_block_ -= ready_->size();
    if (!large_block_(ready_->span())) fail_in(blocks_read_ - 1);
  }

  void take_blocks() {
    const std::size_t count = std::min<std::uint64_t>(divide_up(batch_size, block_size_),
                                                      packed_sizes_.size() - blocks_read_);
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0; i < count; ++i)
      starts.push_back(starts.back() + packed_sizes_[blocks_read_ + i]);
    packed_.resize(starts.back());
    (*bytes_)(packed_);
    ready_->resize(std::min(count * block_size_, left_));
    std::vector<char> is_whole(count);
    parallel_for(
        count, divide_up(batch_size / 16, block_size_), [&](std::size_t i, std::size_t end) {
          for (; i < end; ++i) {
            const std::span<std::byte> rest = ready_->span().subspan(i * block_size_);
            is_whole[i] =
                decompressor_(std::span(packed_).subspan(starts[i], starts[i + 1] - starts[i]),
                              rest.first(std::min<std::uint64_t>(block_size_, rest.size())))
                    ? 1
                    : 0;
          }
        });
    for (const char whole : is_whole) {
      if (whole == 0) fail_in(blocks_read_);
      ++blocks_read_;
    }
  }

  InputFile* file_;
  std::shared_ptr<ByteReader> bytes_;
  Decompressor decompressor_;
  std::string array_;
  std::uint64_t left_;
  std::uint64_t block_size_ = 0;
  std::vector<std::uint64_t> packed_sizes_;
  std::size_t blocks_read_ = 0;
  std::vector<std::byte> packed_;
  std::function<bool(std::span<std::byte>)> large_block_;
  std::uint64_t left_in_block_ = 0;
  /// Untouched until it is filled, so a false size costs nothing.
  std::shared_ptr<HostArray<std::byte>> ready_ = std::make_shared<HostArray<std::byte>>();
  std::size_t used_ = 0;
};

}  // namespace

std::uint64_t declared_size(InputFile& file, const VtkEncoding& encoding) {
  const std::uint64_t start = file.position();
  const ByteReader bytes = stored_bytes(file, encoding);
  std::uint64_t size = header_word(bytes, encoding);
  if (encoding.decompressor != nullptr && size > 0) {
    const std::uint64_t block = header_word(bytes, encoding);
    const std::uint64_t last = header_word(bytes, encoding);
    size = (size - 1) * block + (last > 0 ? last : block);
  }
  file.seek(start);
  return size;
}

ByteReader open_vtk_data(InputFile& file, const VtkEncoding& encoding, std::uint64_t size,
                         const std::string& array) {
  if (encoding.decompressor != nullptr) return CompressedReader(file, encoding, size, array);
  ByteReader bytes = stored_bytes(file, encoding);
  const std::uint64_t stored = header_word(bytes, encoding);
  // Some writers count the header too.
  if (stored != size && stored != size + encoding.header_width) {
    fail_on_size(file, array, static_cast<double>(stored), size);
  }
  require_bytes(file, encoding, size, "bytes of " + quote(array));
  return bytes;
}

}  // namespace clabi::detail
