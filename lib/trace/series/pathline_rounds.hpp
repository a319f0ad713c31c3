#pragma once

#include "trace/rounds/batch_tracer.hpp"
#include "trace/series/snapshots.hpp"

namespace clabi::detail {

/// Gives the kernel's unit of time, which is a power of two near the time between snapshots.
double time_unit_of(const Timetable& table);

/// Takes the halves of a batch that run one way through the legs of a series.
class PathlineRounds {
 public:
  PathlineRounds(BatchTracer& batch, const SeedSpan& seeds, const Job& job, bool is_backward);
  PathlineRounds(const PathlineRounds&) = delete;
  PathlineRounds& operator=(const PathlineRounds&) = delete;
  ~PathlineRounds();

  /// Before each round, `between` is told of the part that is done.
  void run(const std::function<void(double)>& between);

 private:
  /// A leg as its rounds need it.
  struct Stage {
    Geometry& from;
    Geometry& to;
    Variant variant;
    TimeLimits timing;
  };

  double release_time(std::size_t seed) const;
  Stage enter(const Leg& leg);
  float factor_of(const Geometry& snapshot, std::size_t index) const;
  /// Makes the next `count` seeds live.
  void release(std::size_t count, const Leg& leg, Stage& stage);
  /// Runs the `count` live lines until all have ended or have arrived at the leg's end.
  void run_rounds(std::size_t count, bool is_first, const Stage& stage,
                  const std::function<void()>& between);
  /// Takes a round's points and their attributes to the host.
  void log_round(const ChunkStore::StoredRound& stored, const Stage& stage);
  void log_attribute(std::size_t index, std::size_t count, const Stage& stage);

  BatchTracer& batch_;
  SeedSpan seeds_;
  const Job& job_;
  bool is_backward_;
  double time_unit_;
  /// This is the world's speed for 1 in the kernel.
  double speed_unit_;
  Snapshots snapshots_;
  /// Seeds that have their own times are released in this order.
  std::vector<std::uint32_t> order_;
  std::size_t released_ = 0;
  /// These count the survivors and the arrivals of the leg so far.
  std::array<std::uint32_t, 2> counts_{};
  std::vector<Chunk> chunks_;
  Buffer<std::uint64_t> starts_;
  std::array<Buffer<float>, 3> values_;
};

}  // namespace clabi::detail
