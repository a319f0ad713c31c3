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
    hands_.push_back({{begin, end}, own, std::max(own, (end - begin) / runs_in_a_share)});
    begin = end;
  }
}

Run Dealer::next(std::size_t rank) {
  Hand& hand = hands_[rank];
  hand.done += hand.running;
  done_ += hand.running;
  if (hand.left.size() == 0) take_over(hand);
  std::uint64_t size = std::min(hand.left.size() / 3, hand.most_run);
  if (hand.done > 0) {
    // A slow rank must not be left with a long run when the others are done.
    const double share = static_cast<double>(hand.done) / static_cast<double>(done_);
    size = std::min(size, static_cast<std::uint64_t>(share * static_cast<double>(undealt_) / 2));
  }
  size = hand.running = std::min(hand.left.size(), std::max(size, hand.least_run));
  undealt_ -= size;
  hand.left.begin += size;
  return {hand.left.begin - size, hand.left.begin};
}

void Dealer::take_over(Hand& idle) {
  const auto left = [](const Hand& hand) { return hand.left.size(); };
  const std::uint64_t most = left(std::ranges::max(hands_, {}, left));
  if (most == 0) return;
  // The nearest of those with much to do is the likeliest to need blocks that this rank has read.
  const auto distance = [&](const Hand& hand) {
    if (2 * left(hand) < most) return UINT64_MAX;
    return std::max(hand.left.end, idle.left.end) - std::min(hand.left.end, idle.left.end);
  };
  Run& source = std::ranges::min_element(hands_, {}, distance)->left;
  const std::uint64_t size = std::min(source.size(), std::max(source.size() / 2, idle.least_run));
  idle.left = {source.end - size, source.end};
  source.end -= size;
}

}  // namespace clabi::mpi::detail
