#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "field/storage.hpp"
#include "io/lines/file_sink.hpp"

namespace clabi::detail::picture {

/// The lines that are not empty, or if their points are too many, a random half, quarter and so on
/// of them. Which are kept depends on the seeds' numbers, and not on the batches.
class LineSample {
 public:
  explicit LineSample(std::uint64_t most_points);

  /// Of the batch's attributes it keeps these.
  void add(const Streamlines& batch, Attributes attributes);

  const Streamlines& lines() const { return lines_; }
  /// One line in this many is kept.
  std::uint64_t one_in() const { return std::uint64_t{1} << halvings_; }

 private:
  void keep(const Streamlines& from, Attributes attributes, std::size_t line, std::uint8_t rank);
  void drop_lower_ranks();

  std::uint64_t most_points_;
  Streamlines lines_;
  LineData* data_;
  /// For each line that is kept, how many halvings it outlasts.
  std::vector<std::uint8_t> ranks_;
  /// The points that each number of halvings would leave.
  std::array<std::uint64_t, 64> points_after_{};
  std::size_t halvings_ = 0;
  std::uint64_t seed_count_ = 0;
};

}  // namespace clabi::detail::picture
