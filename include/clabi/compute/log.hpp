#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "clabi/compute/detail/kernel_core.hpp"

namespace clabi {

/// One line of text from a kernel.
struct LogRecord {
  /// The global id of the work-item that wrote it.
  std::array<std::size_t, 3> item;
  std::string text;
};

struct LogContents {
  /// Sorted by work-item, and for each work-item in the order of writing.
  std::vector<LogRecord> records;
  /// The number of records that were lost because the log was full.
  std::size_t dropped = 0;
};

/// Text from kernels: a `global ClabiLog*` parameter, from <clabi/log.cl>. Copies share it.
class Log {
 public:
  /// A log that is switched off. Kernels get a null pointer, and their records are dropped.
  Log() = default;
  /// Allocates a log of `bytes` bytes. Each record needs 16 bytes more than its text.
  explicit Log(const Device& device, std::size_t bytes = std::size_t{1} << 20U);

  /// Waits for the queue, returns what was logged, and empties the log.
  LogContents take() const;
  LogContents take(const Queue& queue) const;

 private:
  friend struct detail::Passing<Log>;
  void clear(const Queue& queue) const;
  Buffer<std::uint32_t> words_;
};

template <>
struct detail::Passing<Log> {
  using Given = Log;
  static Parameter parameter() { return {Parameter::Kind::log, &layout_of<std::uint32_t>()}; }
  static Argument argument(const Log& log) {
    return Passing<Buffer<std::uint32_t>>::argument(log.words_);
  }
};

}  // namespace clabi
