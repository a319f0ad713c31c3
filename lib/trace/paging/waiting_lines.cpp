#include "trace/paging/waiting_lines.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "trace/rounds/make_room.hpp"

namespace clabi::detail {

WaitingLines::WaitingLines(Queue queue, const Schedule& schedule)
    : queue_(std::move(queue)), schedule_(schedule) {}

void WaitingLines::start(std::size_t halves, std::size_t ids) {
  const Device& device = queue_.device();
  make_room(waiting_, device, halves);
  make_room(spare_, device, halves);
  make_room(needs_, device, ids);
  make_room(counts_, device, 3);
  size_ = woken_ = 0;
}

WaitingLines::Counts WaitingLines::sort(BlockCache& blocks, HelperKernels& kernels,
                                        const Buffer<ParkedLine>& live) {
  make_room(requests_, queue_.device(), std::min(size_, blocks.layout().block_count()));
  queue_.zero(counts_);
  const std::uint32_t run = schedule_.lanes > 1 ? 64 : 1;
  kernels.wake_lines(queue_, schedule_.helper_range(divide_up(size_, run)),
                     static_cast<std::uint32_t>(size_), run, ++stamp_, waiting_, needs_,
                     blocks.slots(), blocks.asked(), counts_, live, spare_, requests_);
  std::array<std::uint32_t, 3> counts{};
  queue_.read(counts_, std::span(counts));
  return {counts[0], counts[1], counts[2]};
}

WaitingLines::Woken WaitingLines::wake(std::size_t survivors, BlockCache& blocks,
                                       HelperKernels& kernels, const Buffer<ParkedLine>& live,
                                       const std::function<void()>& fetched) {
  size_ += survivors;
  if (size_ == 0) return {};
  Counts counts = sort(blocks, kernels, live);
  const std::size_t paused = survivors - counts.live;
  // Waiting for the last live lines would leave the device idle. Not waiting at all would take
  // their blocks from lines that have just begun to use them.
  if (counts.requests > 0 && (blocks.has_free_slots() || 2 * counts.live <= woken_)) {
    do {
      host_requests_.resize(counts.requests);
      queue_.read(requests_, std::span(host_requests_));
      blocks.serve(host_requests_, blocks.layout().slots / 3);
      fetched();
      counts = sort(blocks, kernels, live);
    } while (counts.live == 0);
    woken_ = counts.live;
  }
  std::swap(waiting_, spare_);
  size_ = counts.waiting;
  return {counts.live, paused};
}

}  // namespace clabi::detail
