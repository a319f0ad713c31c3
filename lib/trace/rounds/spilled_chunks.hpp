#pragma once

#include <cstdint>
#include <span>

#include "clabi/compute/queue.hpp"
#include "clabi/field/streamlines.hpp"
#include "trace/rounds/chunk_store.hpp"

namespace clabi::detail {

/// Chunks of the GPU schedule that have made way on the device. Each batch fetches a field's blocks
/// anew, so where room is short, this costs much less than more batches would.
class SpilledChunks {
 public:
  /// Empties `store`.
  void take(const Queue& queue, ChunkStore& store);
  /// Forgets the points of the halves that are to be traced again.
  void drop_unended(std::span<const LineEnd> ends);
  /// Packs one part of the points, as the kernel packChunks does. `offsets` begins with the batch's
  /// first line.
  void pack(std::size_t part, std::span<const std::uint64_t> offsets,
            std::span<const LineSummary> summaries, std::span<LocalPoint> packed) const;
  void clear();

  std::size_t bytes() const;

 private:
  struct Kept {
    Chunk chunk;
    bool is_reversed;
    /// The chunk's points begin here in each of `parts_`.
    std::size_t start;
  };

  void take_round(const Queue& queue, const ChunkStore::StoredRound& stored);

  HostArray<Kept> kept_;
  std::array<HostArray<LocalPoint>, 3> parts_;
  /// One round as the device has it.
  HostArray<Chunk> chunks_;
  HostArray<float> slots_;
};

}  // namespace clabi::detail
