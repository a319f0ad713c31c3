#pragma once

#include <cstdint>
#include <future>
#include <span>
#include <vector>

#include "clabi/compute/queue.hpp"
#include "clabi/field/streamlines.hpp"
#include "trace/rounds/chunk_store.hpp"

namespace clabi::detail {

/// Chunks of the GPU schedule that have made way on the device. Each batch fetches a field's blocks
/// anew, so where room is short, this costs much less than more batches would.
class SpilledChunks {
 public:
  /// Empties `store`. Other threads then put its points in order, while the device goes on.
  void take(const Queue& queue, ChunkStore& store);
  /// Forgets the points of the halves that are to be traced again.
  void drop_unended(std::span<const LineEnd> ends);
  /// Packs one part of the points, as the kernel packChunks does. `offsets` begins with the batch's
  /// first line.
  void pack(std::size_t part, std::span<const std::uint64_t> offsets,
            std::span<const LineSummary> summaries, std::span<LocalPoint> packed);
  void clear();

  std::size_t bytes() const;

 private:
  struct Kept {
    Chunk chunk;
    bool is_reversed;
    /// The chunk's points begin here in each of `parts_`.
    std::size_t start;
  };

  /// A chunk's place in `slots_`, and the floats from each of its parts to the next.
  struct Source {
    std::size_t first, part_floats;
  };

  void list_chunks(const Queue& queue, const ChunkStore::StoredRound& stored,
                   std::size_t first_float);
  void copy_points(std::span<const Kept> kept, std::size_t parts);
  void await_copy();

  HostArray<Kept> kept_;
  std::array<HostArray<LocalPoint>, 3> parts_;
  /// These hold the last rounds as the device had them.
  HostArray<Chunk> chunks_;
  HostArray<float> slots_;
  std::vector<Source> sources_;
  /// It comes last, so that it waits for the copy before the arrays are freed.
  std::future<void> copying_;
};

}  // namespace clabi::detail
