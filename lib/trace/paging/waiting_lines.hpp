#pragma once

#include <vector>

#include "trace/kernels/kernels.hpp"
#include "trace/paging/block_cache.hpp"

namespace clabi::detail {

/// The lines of a batch that wait for blocks, and the choice of when to fetch those.
class WaitingLines {
 public:
  WaitingLines(Queue queue, const Schedule& schedule);

  /// For a new batch. Line ids are below `ids`.
  void start(std::size_t halves, std::size_t ids);
  /// A round appends its survivors to these, after the size() that wait already.
  const Buffer<ParkedLine>& lines() const { return waiting_; }
  const Buffer<Needs>& needs() const { return needs_; }
  std::size_t size() const { return size_; }

  struct Woken {
    std::size_t live = 0;
    /// Of the survivors, those that lacked a block.
    std::size_t paused = 0;
  };

  /// Moves the lines that can go on to `live`. If few can, it fetches blocks first, and calls
  /// `fetched`.
  Woken wake(std::size_t survivors, BlockCache& blocks, HelperKernels& kernels,
             const Buffer<ParkedLine>& live, const std::function<void()>& fetched);

 private:
  struct Counts {
    std::uint32_t live, waiting, requests;
  };

  /// Sorts all the lines into `live` and `spare_`.
  Counts sort(BlockCache& blocks, HelperKernels& kernels, const Buffer<ParkedLine>& live);

  Queue queue_;
  const Schedule& schedule_;
  Buffer<ParkedLine> waiting_;
  Buffer<ParkedLine> spare_;
  Buffer<Needs> needs_;
  Buffer<Needs> requests_;
  Buffer<std::uint32_t> counts_;
  std::vector<Needs> host_requests_;
  std::size_t size_ = 0;
  /// The lines that were live just after the last fetch.
  std::size_t woken_ = 0;
  /// It tells one launch's requests from the last's. The attribute kernels ask with 1.
  std::uint32_t stamp_ = 1;
};

}  // namespace clabi::detail
