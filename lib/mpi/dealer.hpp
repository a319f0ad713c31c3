#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clabi::mpi::detail {

/// Consecutive seeds in Morton order.
struct Run {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - begin; }
};

/// Decides who traces what. Each rank works through a stretch of its own, and then takes over the
/// far half of another's.
class Dealer {
 public:
  /// `busy` has the number of seeds that keeps each rank's device busy. It also stands for the
  /// device's speed, until the ranks show better.
  Dealer(std::uint64_t seeds, std::span<const std::uint64_t> busy);

  /// Gives the next run to a rank that has finished its last. It is empty once every seed is dealt.
  Run next(std::size_t rank);

 private:
  struct Share {
    /// The seeds that are the rank's own and have not been dealt to it yet.
    Run left;
    std::uint64_t least_run;
    std::uint64_t most_run;
    std::uint64_t running = 0;
    std::uint64_t done = 0;
  };

  void take_over(Share& idle);

  std::vector<Share> shares_;
  std::uint64_t undealt_;
  std::uint64_t done_ = 0;
};

}  // namespace clabi::mpi::detail
