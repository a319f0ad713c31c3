#pragma once

#include <vector>

#include "support/host_array.hpp"
#include "trace/paging/block_layout.hpp"

namespace clabi::detail {

/// Copies an array's blocks out of its file or the host's memory, in the device's form.
class BlockFiller {
 public:
  BlockFiller(HostValues values, const BlockLayout& layout)
      : values_(std::move(values)), layout_(layout) {}

  /// Puts blocks[i] at room(i), on several threads. The blocks are in rising order.
  void fill(std::span<const std::int32_t> blocks, const std::function<float*(std::size_t)>& room);

 private:
  /// Where each run begins that one read can serve, and where the last ends.
  std::vector<std::size_t> runs_in(std::span<const std::int32_t> blocks) const;
  /// Of a block, what comes before the wrap, or the layer after it along the axes in `wrapped`.
  Region part_of(std::int32_t block, unsigned wrapped) const;
  void fill_wrapped(std::int32_t block, float* to) const;

  HostValues values_;
  BlockLayout layout_;
  /// For each thread.
  std::vector<HostArray<float>> scratch_;
};

}  // namespace clabi::detail
