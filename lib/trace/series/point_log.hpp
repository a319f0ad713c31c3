#pragma once

#include <span>
#include <vector>

#include "clabi/field/streamlines.hpp"
#include "support/host_array.hpp"
#include "trace/attributes.hpp"
#include "trace/kernels/device_structs.hpp"

namespace clabi::detail {

/// The points of a batch of pathlines in host memory, in the order of their rounds. A column holds
/// their coordinates, or one of their attributes.
class PointLog {
 public:
  void clear(std::span<const WantedAttribute> attributes);
  /// Notes whose points are to come next, in each column.
  void add(std::span<const Chunk> chunks);
  /// Gives room for the values of that many more points. Column 0 has the coordinates.
  std::span<float> extend(std::size_t column, std::size_t points);
  /// Sorts one column into lines.
  void pack(std::size_t column, std::span<const std::uint64_t> offsets,
            std::span<const LineSummary> summaries, std::span<float> packed) const;
  std::size_t bytes() const;

 private:
  struct Run {
    std::uint32_t id;
    std::uint32_t count;
  };
  struct Column {
    std::size_t width = 3;
    HostArray<float> values;
  };

  HostArray<Run> runs_;
  std::vector<Column> columns_;
};

}  // namespace clabi::detail
