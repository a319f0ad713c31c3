#pragma once

// Decides which device traces which seeds. It knows no threads and no clock: callers pass the time,
// in seconds.

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace clabi::detail {

/// How much work suits one device at a time.
struct BatchSize {
  /// Fewer seeds would leave part of the device idle.
  std::size_t least_seeds = 1;
  /// The bytes of lines that one run of seeds aims at.
  std::size_t bytes = 1;
};

/// Consecutive seeds that one device traces.
struct SeedRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Deals runs of seeds in order. All runs take about the same time, and they shrink towards
/// the end. A device that would have to wait for a much slower one takes over its run.
class LoadBalancer {
 public:
  LoadBalancer(std::size_t seed_count, std::span<const BatchSize> batch_sizes);

  /// Gives `member` its next run, or nothing if all seeds are dealt. With `only_from`, deal() and
  /// take_over() give only a run that starts at that seed.
  std::optional<SeedRun> deal(std::size_t member, double now,
                              std::optional<std::size_t> only_from = {});
  /// Gives `member` the rest of another device's run, if it would finish that sooner. The rest of
  /// its own run is then dealt again.
  std::optional<SeedRun> take_over(std::size_t member, double now,
                                   std::optional<std::size_t> only_from = {});
  /// Records that `member` has traced the next `count` seeds of its run, into `bytes` of lines.
  void report(std::size_t member, std::size_t count, std::size_t bytes, double now);
  /// The time from pause() to resume() does not count against the member's speed.
  void pause(std::size_t member, double now);
  void resume(std::size_t member, double now);

  /// The seeds that are left of the member's run: none, once another device has taken it over.
  SeedRun left(std::size_t member) const { return members_[member].left; }
  /// Whether the member has lost run after run to faster devices, and only holds them up.
  bool is_hopeless(std::size_t member) const { return members_[member].losses_in_a_row >= 3; }

 private:
  struct Member {
    BatchSize batch_size;
    /// Seeds a second, or 0 until that is known.
    double speed = 0;
    std::size_t run_length = 0;
    SeedRun left{};
    double start = 0;
    std::optional<double> paused_at{};
    /// A run changes hands once at most, or two devices could pass hard seeds back and forth.
    bool has_taken_over = false;
    int losses_in_a_row = 0;
  };

  std::size_t run_length_for(const Member& member) const;
  static SeedRun begin(Member& member, SeedRun run, double now, bool has_taken_over);

  std::vector<Member> members_;
  SeedRun undealt_;
  /// The lengths of runs that were put aside, by their first seed.
  std::map<std::size_t, std::size_t> put_aside_;
  double bytes_per_seed_ = 0;
};

}  // namespace clabi::detail
