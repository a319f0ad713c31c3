#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace clabi::detail {

using ByteWriter = std::function<void(std::span<const std::byte>)>;

/// Values for a binary file. They are made a run at a time, so that no second copy of the lines is
/// ever held.
struct BinaryArray {
  std::size_t bytes;
  std::function<void(const ByteWriter&)> write;
};

/// The values value_at(0) to value_at(count - 1). It is called in that order.
template <class ValueAt>
BinaryArray binary_array(std::size_t count, ValueAt value_at) {
  using Value = decltype(value_at(std::size_t{}));
  return {count * sizeof(Value), [count, value_at](const ByteWriter& writer) {
            constexpr std::size_t run_length = 16384;
            std::vector<Value> run;
            // No store can alias a local copy, so its state stays in registers.
            ValueAt next = value_at;
            for (std::size_t first = 0; first < count; first += run_length) {
              run.resize(std::min(run_length, count - first));
              for (std::size_t i = 0; i < run.size(); ++i) run[i] = next(first + i);
              writer(std::as_bytes(std::span(run)));
            }
          }};
}

/// Values that are in memory as they are to be written.
template <class Value>
BinaryArray stored_array(std::span<const Value> values) {
  return {values.size_bytes(), [values](const ByteWriter& writer) {
            if (!values.empty()) writer(std::as_bytes(values));
          }};
}

}  // namespace clabi::detail
