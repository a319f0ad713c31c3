#pragma once

// A binary file holds one array after another, but lines come in batches. So the points go straight
// to the file as its first array, and the rest waits here for the last batch.

#include <cstdint>
#include <string>
#include <vector>

#include "io/bytes/spool.hpp"
#include "io/lines/binary_array.hpp"
#include "io/lines/file_sink.hpp"

namespace clabi::detail {

struct LineRecord {
  std::uint64_t point_count : 48;
  Reason forward;
  Reason backward;
};

struct WaitingAttribute {
  /// Writing it empties `values`.
  BinaryArray array();

  std::string name;
  std::size_t components;
  Spool<float> values{};
};

class Backlog {
 public:
  /// It shares the batches' memory until several together pass `memory` bytes.
  Backlog(const OutputFile& file, Attributes first_attributes, std::size_t memory);

  /// The points wait too only if `with_points`.
  void add(const Streamlines& batch, Attributes batch_attributes, bool with_points);

  /// Of all the batches.
  std::uint64_t point_count() const { return point_count_; }

  /// The `count` values that emit(seed, first_point, record, RunWriter<Value>&) gives for the
  /// lines.
  template <class Value, class Emit>
  BinaryArray array_over_lines(std::uint64_t count, Emit emit) const {
    return emitted_array<Value>(count, [this, emit](RunWriter<Value>& out) {
      Emit next = emit;
      std::uint64_t seed = 0;
      std::uint64_t first_point = 0;
      lines.read([&](std::span<const LineRecord> records) {
        for (const LineRecord& record : records) {
          next(seed++, first_point, record, out);
          first_point += record.point_count;
        }
      });
    });
  }

  Spool<LineRecord> lines;
  Spool<LocalPoint> points;
  std::vector<WaitingAttribute> attributes;

 private:
  const OutputFile& file_;
  std::size_t memory_;
  std::uint64_t bytes_taken_ = 0;
  std::uint64_t point_count_ = 0;
};

}  // namespace clabi::detail
