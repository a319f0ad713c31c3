#pragma once

#include <map>
#include <optional>
#include <span>

#include "clabi/trace/options.hpp"
#include "trace/chunk_store.hpp"
#include "trace/kernels.hpp"
#include "trace/local_frame.hpp"

namespace clabi::detail {

/// Makes `buffer` hold at least `count` elements. Its contents are lost if it grows.
template <class T>
void make_room(Buffer<T>& buffer, const Device& device, std::size_t count) {
  if (buffer.size() >= count) return;
  buffer = {};
  buffer = Buffer<T>(device, count);
}

/// Takes one batch of seeds through the kernels: trace, then measure, then pack.
class BatchTracer {
 public:
  BatchTracer(const Device& device, LocalFrame frame, const Schedule& schedule);
  BatchTracer(const BatchTracer&) = delete;
  BatchTracer& operator=(const BatchTracer&) = delete;
  ~BatchTracer();

  /// Runs rounds until every line has ended. Returns false if the points outgrow the schedule's
  /// limit first.
  bool trace(std::span<const Point> seeds, const GenerationParameters& parameters,
             Direction direction);
  /// Fills in the batch's offsets, counted from `first_point`, and its summaries. Returns its
  /// number of points.
  std::size_t measure(std::uint64_t first_point, Buffer<std::uint64_t>& offsets,
                      Buffer<LineSummary>& summaries);
  /// Queues the packing of the batch's points to the start of `packed`.
  void pack(const Buffer<std::uint64_t>& offsets, const Buffer<LineSummary>& summaries,
            const Buffer<float>& packed);

  /// With a log, the first line of each batch writes its steps there. Without, none does.
  void explain_to(std::optional<Log> log) { log_ = std::move(log); }

  const Queue& queue() const { return queue_; }
  const LocalFrame& frame() const { return frame_; }
  const Schedule& schedule() const { return schedule_; }
  const ChunkStore& store() const { return store_; }

 private:
  const GenerateKernel& generate_kernel(const GenerationParameters& parameters);
  const HelperKernels& helpers();
  Range helper_range(std::size_t items) const;
  void upload_seeds(std::span<const Point> seeds);
  void start_lines();
  void scan(std::size_t size, std::uint64_t base, Buffer<std::uint64_t>& starts);

  Device device_;
  Queue queue_;
  LocalFrame frame_;
  Schedule schedule_;
  Buffer<const float> vectors_;
  std::optional<HelperKernels> helpers_;
  std::map<Variant, GenerateKernel> generate_kernels_;

  std::optional<Log> log_;
  Batch batch_{};
  ChunkStore store_;
  HostArray<Place> host_seeds_;
  Buffer<Place> seeds_;
  Buffer<ParkedLine> live_;
  Buffer<ParkedLine> survivors_;
  Buffer<std::uint32_t> survivor_count_;
  Buffer<LineEnd> ends_;
  /// What scan() sums: the sizes of bins, and later of lines.
  Buffer<std::uint32_t> counts_;
  Buffer<std::uint64_t> run_sums_;
  Buffer<std::uint32_t> ranks_;
  Buffer<std::uint64_t> bin_starts_;
};

}  // namespace clabi::detail
