#include "trace/series/point_log.hpp"

#include <algorithm>

namespace clabi::detail {

void PointLog::clear(std::span<const WantedAttribute> attributes) {
  runs_.resize(0);
  columns_.resize(1 + attributes.size());
  for (Column& column : columns_) column.values.resize(0);
  for (std::size_t i = 0; i < attributes.size(); ++i)
    columns_[1 + i].width = attributes[i].components;
}

void PointLog::add(std::span<const Chunk> chunks) {
  for (const Chunk& chunk : chunks) {
    if (chunk.count > 0) runs_.extend(1)[0] = {chunk.id, chunk.count};
  }
}

std::span<float> PointLog::extend(std::size_t column, std::size_t points) {
  return columns_[column].values.extend(points * columns_[column].width);
}

void PointLog::pack(std::size_t column, std::span<const std::uint64_t> offsets,
                    std::span<const LineSummary> summaries, std::span<float> packed) const {
  const std::size_t width = columns_[column].width;
  const float* from = columns_[column].values.span().data();
  std::vector<std::uint32_t> done(2 * summaries.size());
  for (const auto [id, count] : runs_.span()) {
    const std::size_t seed = id / 2;
    const LineSummary& line = summaries[seed];
    const bool is_reversed = id % 2 == 1 && line.forward != Reason::not_traced;
    const std::size_t last = offsets[seed + 1] - offsets[seed] - 1;
    for (std::uint32_t i = 0; i < count; ++i, ++done[id], from += width) {
      // If only two ends are kept, the forward one replaces a seed that lies between them.
      const std::size_t place = is_reversed
                                    ? line.seed_place - 1 - done[id]
                                    : std::min<std::size_t>(line.seed_place + done[id], last);
      std::copy_n(from, width, &packed[width * (offsets[seed] - offsets[0] + place)]);
    }
  }
}

std::size_t PointLog::bytes() const {
  std::size_t bytes = runs_.span().size_bytes();
  for (const Column& column : columns_) bytes += column.values.span().size_bytes();
  return bytes;
}

}  // namespace clabi::detail
