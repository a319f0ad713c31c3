#include "mpi/dealer.hpp"

#include <algorithm>
#include <numeric>

namespace clabi::mpi::detail {

Dealer::Dealer(std::uint64_t seeds, std::span<const std::uint64_t> busy) : undealt_(seeds) {
  // A run cannot be taken back, so this bounds the wait for one that turns out to be slow.
  constexpr std::uint64_t runs_in_a_share = 16;
  const std::uint64_t all = std::reduce(busy.begin(), busy.end());
  std::uint64_t so_far = 0;
  std::uint64_t begin = 0;
  for (const std::uint64_t own : busy) {
    so_far += own;
    const std::uint64_t end = seeds / all * so_far + seeds % all * so_far / all;
    shares_.push_back({{begin, end}, own, std::max(own, (end - begin) / runs_in_a_share)});
    begin = end;
  }
}

Run Dealer::next(std::size_t rank) {
  Share& share = shares_[rank];
  share.done += share.running;
  done_ += share.running;
  if (share.left.size() == 0) take_over(share);
  std::uint64_t size = std::min(share.left.size() / 3, share.most_run);
  if (share.done > 0) {
    // A slow rank must not be left with a long run when the others are done.
    const double part = static_cast<double>(share.done) / static_cast<double>(done_);
    size = std::min(size, static_cast<std::uint64_t>(part * static_cast<double>(undealt_) / 2));
  }
  size = share.running = std::min(share.left.size(), std::max(size, share.least_run));
  undealt_ -= size;
  share.left.begin += size;
  return {share.left.begin - size, share.left.begin};
}

void Dealer::take_over(Share& idle) {
  const auto left = [](const Share& share) { return share.left.size(); };
  const std::uint64_t most = left(std::ranges::max(shares_, {}, left));
  if (most == 0) return;
  // The nearest of those with much to do is the likeliest to need blocks that this rank has read.
  const auto distance = [&](const Share& share) {
    if (2 * left(share) < most) return UINT64_MAX;
    return std::max(share.left.end, idle.left.end) - std::min(share.left.end, idle.left.end);
  };
  Run& source = std::ranges::min_element(shares_, {}, distance)->left;
  const std::uint64_t size = std::min(source.size(), std::max(source.size() / 2, idle.least_run));
  idle.left = {source.end - size, source.end};
  source.end -= size;
}

}  // namespace clabi::mpi::detail
