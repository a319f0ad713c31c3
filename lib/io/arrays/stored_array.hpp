#pragma once

// An array of any rank that stays in its file, and slices of it, as NumPy has them in memory.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/byte_stream.hpp"
#include "io/bytes/numbers.hpp"

namespace clabi::detail {

struct StoredType {
  NumberType number;
  std::endian order = std::endian::little;
};

/// As NumPy spells types: float32, <f4, >int16 and so on. Little-endian unless it says otherwise.
std::optional<StoredType> stored_type(std::string_view name);

struct StoredArray {
  std::string name;
  StoredType type;
  std::vector<std::size_t> shape;
  /// In bytes, for each index.
  std::vector<std::uint64_t> strides;
  /// Of the first number, in the stream.
  std::uint64_t offset = 0;
  std::function<std::unique_ptr<ByteStream>()> open;
  /// Set if the stream is just this file's bytes, from `plain_start` on.
  std::optional<std::filesystem::path> plain_file;
  std::uint64_t plain_start = 0;
  /// The stream checks it at its end.
  bool has_checksum = false;

  std::size_t rank() const { return shape.size(); }
  std::size_t size() const;
  /// With one index fixed, and so one fewer.
  StoredArray slice(std::size_t dimension, std::size_t index) const;
  /// Sets the strides for items of this size with no gaps. Returns the bytes that they take, or
  /// the largest number if those are more.
  std::uint64_t pack(std::uint64_t item_size, bool first_runs_fastest);
  void lie_in(const std::filesystem::path& file, std::uint64_t start);
  /// Its dimensions, from the one that runs fastest.
  std::vector<std::size_t> by_speed() const;
};

/// Such as "'u' of shape (4, 5)", for a message.
std::string described(const StoredArray& array);

/// Reads an array's numbers in the order of the file.
class NumberCursor {
 public:
  explicit NumberCursor(const StoredArray& array);

  void read(std::span<double> numbers);
  /// Checks the stream, after the last number.
  void finish() { stream_->finish(); }

 private:
  struct Loop {
    std::size_t size;
    std::uint64_t stride;
    std::size_t index = 0;
  };

  void gather(std::span<std::byte> to);
  void next_run();

  std::unique_ptr<ByteStream> stream_;
  StoredType type_;
  /// Bytes that lie together, and the loops over such runs, innermost first.
  std::uint64_t run_size_;
  std::vector<Loop> loops_;
  std::uint64_t run_start_;
  std::uint64_t taken_ = 0;
  std::uint64_t position_ = 0;
};

/// All numbers of a small array, in the order of the file.
std::vector<double> numbers_of(const StoredArray& array);

}  // namespace clabi::detail
