#pragma once

#include <set>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "support/host_array.hpp"
#include "trace/paging/block_filler.hpp"

namespace clabi::detail {

/// The blocks of one array that are on a device. It sweeps the array back and forth like a lift,
/// so that those it holds lie together and lines go far among them.
class BlockCache {
 public:
  BlockCache(Queue queue, const HostValues& values, const CellRuns& runs, std::size_t bytes);

  /// Brings in all the blocks of the next requests on its way, in exchange for the farthest ones.
  /// It takes the free slots or `slots` if those are more, and serves one request at least.
  void serve(std::span<const Needs> requests, std::size_t slots);

  const BlockLayout& layout() const { return layout_; }
  const std::set<std::int32_t>& held() const { return held_; }
  bool has_free_slots() const { return !free_.empty(); }

  const Buffer<float>& pool() const { return pool_; }
  const Buffer<std::int32_t>& slots() const { return slots_; }
  /// A word for each block, with which kernels ask for it.
  const Buffer<std::uint32_t>& asked() const { return asked_; }

 private:
  /// The requests on the way ahead, nearest first.
  std::vector<const Needs*> on_the_way(std::span<const Needs> requests);
  /// Returns the slot that it frees.
  std::int32_t evict(const std::set<std::int32_t>& kept);
  void fetch(std::span<const std::int32_t> blocks, std::span<const std::int32_t> places);

  Queue queue_;
  BlockLayout layout_;
  BlockFiller filler_;
  /// The pool itself on a CPU, and blocks on their way to any other device.
  HostArray<float> host_;
  Buffer<float> pool_;
  Buffer<std::int32_t> slots_;
  Buffer<std::uint32_t> asked_;
  std::vector<std::int32_t> table_;
  /// Blocks, and slots.
  std::set<std::int32_t> held_;
  std::set<std::int32_t> free_;
  /// The sweep's place among the blocks, and its direction.
  std::int32_t front_ = 0;
  bool rises_ = true;
};

}  // namespace clabi::detail
