#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <span>
#include <vector>

#include "io/bytes/output_file.hpp"

namespace clabi::detail {

using ByteWriter = std::function<void(std::span<const std::byte>)>;

/// Values for a binary file. They are made a run at a time, so that no second copy of the lines is
/// ever held.
struct BinaryArray {
  std::uint64_t bytes;
  std::function<void(const ByteWriter&)> write;
};

/// Gathers values into runs for a ByteWriter. While it gathers a long array's next run, another
/// thread writes the last.
template <class Value>
class RunWriter {
 public:
  RunWriter(const ByteWriter& writer, std::uint64_t count)
      : writer_(writer),
        left_(count),
        run_(std::clamp<std::uint64_t>(count, 1, (std::size_t{2} << 20U) / sizeof(Value))) {}

  /// Adds value_at(0) to value_at(count - 1).
  template <class ValueAt>
  void add_each(std::uint64_t count, ValueAt value_at) {
    for (std::uint64_t done = 0; done < count;) {
      const std::size_t part = std::min<std::uint64_t>(count - done, run_.size() - filled_);
      Value* const out = run_.data() + filled_;
      for (std::size_t i = 0; i < part; ++i) out[i] = static_cast<Value>(value_at(done + i));
      done += part;
      filled_ += part;
      if (filled_ == run_.size()) pass_on();
    }
  }

  template <class Number>
  void add(Number number) {
    add_each(1, [number](std::uint64_t) { return number; });
  }

  void flush() {
    if (written_.valid()) written_.get();
    if (filled_ > 0) writer_(std::as_bytes(std::span(run_).first(filled_)));
    filled_ = 0;
  }

 private:
  void pass_on() {
    left_ -= std::min<std::uint64_t>(left_, filled_);
    if (left_ == 0) return flush();
    if (written_.valid()) written_.get();
    last_run_.resize(run_.size());
    std::swap(run_, last_run_);
    filled_ = 0;
    written_ = std::async(std::launch::async | std::launch::deferred,
                          [this] { writer_(std::as_bytes(std::span(last_run_))); });
  }

  const ByteWriter& writer_;
  /// So many of the array's values are yet to be passed on.
  std::uint64_t left_;
  std::vector<Value> run_;
  std::vector<Value> last_run_;
  std::size_t filled_ = 0;
  /// It comes last, so that it waits for the write before the runs are freed.
  std::future<void> written_;
};

/// The `count` values that emit(RunWriter<Value>&) adds.
template <class Value, class Emit>
BinaryArray emitted_array(std::uint64_t count, Emit emit) {
  return {count * sizeof(Value), [count, emit](const ByteWriter& writer) {
            if (count == 0) return;
            RunWriter<Value> out(writer, count);
            emit(out);
            out.flush();
          }};
}

/// The values value_at(0) to value_at(count - 1).
template <class ValueAt>
BinaryArray binary_array(std::uint64_t count, ValueAt value_at) {
  return emitted_array<decltype(value_at(0))>(
      count, [count, value_at](auto& out) { out.add_each(count, value_at); });
}

/// The array's numbers have `Width` bytes each.
template <std::size_t Width>
void write_big_endian(OutputFile& file, const BinaryArray& array) {
  std::vector<std::byte> big_endian(std::min<std::uint64_t>(array.bytes, 65536));
  array.write([&](std::span<const std::byte> bytes) {
    constexpr std::size_t flip = std::endian::native == std::endian::little ? Width - 1 : 0;
    while (!bytes.empty()) {
      const std::size_t size = std::min(bytes.size(), big_endian.size());
      std::byte* const out = big_endian.data();
      for (std::size_t i = 0; i < size; i += Width) {
        std::array<std::byte, Width> number{};
        for (std::size_t b = 0; b < Width; ++b) number[b] = bytes[i + (b ^ flip)];
        std::ranges::copy(number, out + i);
      }
      file.write(std::span(out, size));
      bytes = bytes.subspan(size);
    }
  });
}

}  // namespace clabi::detail
