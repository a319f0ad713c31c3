#pragma once

#include <optional>

#include "trace/paging/block_cache.hpp"

namespace clabi::detail {

/// An array as a device has it: whole, or in blocks.
class DeviceArray {
 public:
  /// It is whole if it is in memory and fits `whole_bytes`. Otherwise blocks take `block_bytes`.
  DeviceArray(Queue queue, HostValues values, std::size_t whole_bytes, std::size_t block_bytes);

  static bool fits(const HostValues& values, const DeviceInfo& device, std::size_t bytes);

  bool is_whole() const { return whole_.size() > 0; }
  /// The blocks for these cells. Those held for others are dropped.
  BlockCache& blocks(const CellRuns& runs);
  /// The array, or the pool of the blocks that were last asked for.
  Buffer<const float> buffer() const;

 private:
  void upload();
  /// Writes a box of whole rows, which lies densely in `floats`.
  void send(const Buffer<float>& to, const Region& box, std::span<const float> floats) const;

  Queue queue_;
  HostValues values_;
  std::size_t block_bytes_;
  /// What a CPU reads, if it cannot read the values where they are.
  HostArray<float> copy_;
  Buffer<const float> whole_;
  std::optional<BlockCache> blocks_;
};

}  // namespace clabi::detail
