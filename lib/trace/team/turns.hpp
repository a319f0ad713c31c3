#pragma once

// Which device traces which seeds. It knows no threads and no clock: times are given in seconds.

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace clabi::detail {

struct Appetite {
  /// Fewer would leave part of the device idle.
  std::size_t least_seeds = 1;
  /// The bytes of lines that one run of seeds aims at.
  std::size_t run_bytes = 1;
};

struct SeedRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Deals runs of seeds in order. Each takes its device about the same time, and they shrink towards
/// the end. A device that would have to wait for a much slower one takes over its run.
class Turns {
 public:
  Turns(std::size_t seed_count, std::span<const Appetite> appetites);

  /// The next run, or nothing if all are dealt. With `only_from`, these two give just a run that
  /// goes on from that seed.
  std::optional<SeedRun> deal(std::size_t member, double now,
                              std::optional<std::size_t> only_from = {});
  /// What is left of another's run, if `member` would be done with it sooner. What is left of its
  /// own is then dealt again.
  std::optional<SeedRun> take_over(std::size_t member, double now,
                                   std::optional<std::size_t> only_from = {});
  /// The first `count` of the seeds that are left of its run gave `bytes` of lines.
  void report(std::size_t member, std::size_t count, std::size_t bytes, double now);
  /// Time between these two does not count against its speed.
  void pause(std::size_t member, double now);
  void resume(std::size_t member, double now);

  /// Of its run. It is empty once another has taken over.
  SeedRun left(std::size_t member) const { return members_[member].left; }
  /// It has lost run after run, and only holds the others up.
  bool is_hopeless(std::size_t member) const { return members_[member].losses_in_a_row >= 3; }

 private:
  struct Member {
    Appetite appetite;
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
