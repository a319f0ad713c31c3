#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "clabi/compute/buffer.hpp"
#include "support/host_array.hpp"
#include "trace/kernels/device_structs.hpp"

namespace clabi::detail {

/// The device memory in which a batch's rounds leave their points. It grows by whole blocks, so
/// nothing is ever copied, and later batches use it again.
class ChunkStore {
 public:
  struct StoredRound {
    Round round;
    Buffer<float> points;
    Buffer<Chunk> chunks;
  };

  explicit ChunkStore(Device device) : device_(std::move(device)) {}

  /// Gives the floats for one part of a round's points.
  static std::size_t part_floats(const Round& round);
  /// Gives the bytes for all parts.
  static std::size_t bytes_for(const Round& round) {
    return round.parts * part_floats(round) * sizeof(float);
  }
  /// Gives the greatest capacity with which `round` fits in `bytes`, but at least a tile.
  static std::size_t capacity_in(std::size_t bytes, const Round& round);

  /// Finds room for `round`, and fills in where its points and chunks go.
  const StoredRound& add(Round round);
  /// Forgets the rounds. No launch that uses them may still be waiting.
  void clear();

  const std::vector<StoredRound>& rounds() const { return rounds_; }
  std::size_t bytes_used() const { return bytes_used_; }

 private:
  struct Block {
    HostArray<float> host;
    Buffer<float> points;
    Buffer<Chunk> chunks;
    std::size_t points_used = 0;
    std::size_t chunks_used = 0;
  };

  Block& block_with_room(std::size_t floats);

  Device device_;
  std::deque<Block> blocks_;
  std::vector<StoredRound> rounds_;
  std::size_t bytes_used_ = 0;
};

}  // namespace clabi::detail
