#pragma once

#include <array>
#include <optional>
#include <span>

#include "trace/job.hpp"
#include "trace/paging/waiting_lines.hpp"
#include "trace/rounds/chunk_store.hpp"
#include "trace/rounds/make_room.hpp"
#include "trace/rounds/spilled_chunks.hpp"
#include "trace/series/point_log.hpp"

namespace clabi::detail {

/// Takes one batch of seeds through the kernels: trace, then measure, then pack.
class BatchTracer {
 public:
  BatchTracer(const Queue& queue, const GeometryMaker& make, const Schedule& schedule,
              const DeviceLimits& limits);
  BatchTracer(const BatchTracer&) = delete;
  BatchTracer& operator=(const BatchTracer&) = delete;
  ~BatchTracer();

  /// If this fails, there is no field until it is called again.
  void set_field(const GeometryMaker& make);
  /// Gives the most bytes of unpacked points in a batch of several seeds.
  std::size_t most_point_bytes(const Job& job) const;

  /// Runs rounds until every line has ended. Returns false if the points outgrow their limit on
  /// the device and `spill_bytes` on the host first. Before each round, `between` is told of the
  /// part that is done.
  bool trace(const SeedSpan& seeds, const Job& job, std::size_t spill_bytes,
             const std::function<void(double)>& between);
  /// Fills in the batch's offsets, counted from `first_point`, and its summaries. Returns its
  /// number of points.
  std::size_t measure(std::uint64_t first_point, Buffer<std::uint64_t>& offsets,
                      Buffer<LineSummary>& summaries);
  /// Queues the packing of the batch's `count` points to the start of `packed`, and of each of the
  /// job's attributes to one of `attributes`.
  void pack(const Job& job, std::size_t count, const Buffer<std::uint64_t>& offsets,
            const Buffer<LineSummary>& summaries, const Buffer<float>& packed,
            std::span<const Buffer<float>> attributes);

  /// Says whether the batch's points are in host memory, as those of pathlines are.
  bool has_points_on_host() const { return spilled_bytes() > 0; }
  /// The same as pack() for such a batch, in host memory.
  void pack_on_host(const Job& job, std::span<const std::uint64_t> offsets,
                    std::span<const LineSummary> summaries, std::span<LocalPoint> packed,
                    std::span<const std::span<float>> attributes);

  /// Counts the lines that were measured since the last call, and whose fixed steps stalled where
  /// the flow goes on.
  std::size_t take_not_followed();

  /// With a log, the first line of each batch writes its steps there. Without, none does.
  void explain_to(std::optional<Log> log) { log_ = std::move(log); }

  const Queue& queue() const { return queue_; }
  bool has_field() const { return geometry_ != nullptr; }
  Geometry& geometry() const;
  const Schedule& schedule() const { return schedule_; }
  const ChunkStore& store() const { return store_; }
  std::size_t spilled_bytes() const { return spilled_.bytes() + logged_.bytes(); }

 private:
  friend class PathlineRounds;
  using Between = std::function<void(double)>;

  HelperKernels& helpers() { return programs_.helpers(geometry().sort_source()); }
  void upload_seeds(std::span<const Point> seeds, const Periods& periods);
  void make_room_for_lines(const Variant& variant);
  /// Makes the halves that `batch` has live.
  void start_lines(const Batch& batch);
  void trace_pathlines(const SeedSpan& seeds, const Job& job, const Between& between);
  std::span<const Queue> upload_queues();
  /// Makes live again the halves whose end a try cell by cell can improve on. Returns their
  /// number.
  std::size_t restart_doubtful(const Job& job);
  /// Spills the stored rounds if that is the way to have room for `round`. False if there is none.
  bool make_way_for(const Round& round, std::size_t most_bytes);
  /// Runs the live lines from the round `first` until all have ended or been handed over. Gives
  /// the number of the latter, or nothing if the points outgrow their limit.
  std::optional<std::size_t> run_rounds(const Round& first, const Job& job, const Variant& variant,
                                        const Between& between);
  /// Runs all the batch's steady lines. Returns false if the points outgrow their limit.
  bool trace_streamlines(const Job& job, const Between& between);
  Round first_round(std::size_t count, const Job& job) const;
  /// A stored 1 is `speed_unit` in the world, and the kernel multiplies it by `vector_scale`.
  RoundLaunch round_launch(const Job& job, Variant variant, const ChunkStore::StoredRound& stored,
                           double speed_unit, float vector_scale);
  void launch(const Job& job, const Variant& variant, const ChunkStore::StoredRound& stored);
  /// Waits for the launch, and gives the counts of survivors and of arrivals.
  std::array<std::uint32_t, 2> await_round(const Round& round);
  void pack_spilled(const Job& job, std::span<const std::uint64_t> offsets,
                    std::span<const LineSummary> summaries, std::span<LocalPoint> packed,
                    std::span<const std::span<float>> attributes);
  void upload_logged(const Job& job, std::size_t count, const Buffer<std::uint64_t>& offsets,
                     const Buffer<LineSummary>& summaries, const Buffer<float>& packed,
                     std::span<const Buffer<float>> attributes);
  void pack_part(const Job& job, std::uint32_t part, const Buffer<std::uint64_t>& offsets,
                 const Buffer<LineSummary>& summaries, const Buffer<float>& packed);
  /// Queues the filling of `out` from the first `count` points of `packed_parts_`.
  void fill(const Job& job, const WantedAttribute& wanted, std::size_t count,
            const Buffer<float>& out);
  void scan(std::size_t size, std::uint64_t base, Buffer<std::uint64_t>& starts);

  Device device_;
  Queue queue_;
  Schedule schedule_;
  DeviceLimits limits_;
  std::unique_ptr<Geometry> geometry_;
  WaitingLines waiting_;
  Programs programs_;

  std::optional<Log> log_;
  Batch batch_{};
  ChunkStore store_;
  SpilledChunks spilled_;
  PointLog logged_;
  std::vector<Queue> upload_queues_;
  std::size_t spill_bytes_ = 0;
  HostArray<Place> host_seeds_;
  Buffer<Place> seeds_;
  Buffer<ParkedLine> live_;
  Buffer<ParkedLine> survivors_;
  Buffer<ParkedLine> arrivals_;
  /// This counts the survivors and the arrivals.
  Buffer<std::uint32_t> listed_;
  Buffer<std::uint32_t> not_followed_;
  Buffer<ParkedExtras> extras_;
  Buffer<ParkedGate> gates_;
  Buffer<LineEnd> ends_;
  /// What an ends-only batch keeps in place of chunks.
  Buffer<float> tips_;
  /// These hold the packed parts after the coordinates, from which attributes are made.
  std::array<Buffer<float>, 2> packed_parts_;
  /// What scan() sums: the sizes of bins, and later of lines.
  Buffer<std::uint32_t> counts_;
  Buffer<std::uint64_t> run_sums_;
  Buffer<std::uint32_t> ranks_;
  Buffer<std::uint64_t> bin_starts_;
};

}  // namespace clabi::detail
