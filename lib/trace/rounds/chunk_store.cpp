#include "trace/rounds/chunk_store.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "trace/kernels/schedule.hpp"

namespace clabi::detail {

std::size_t ChunkStore::part_floats(const Round& round) {
  return round_up(round.lineCount, Schedule::tile) * round.capacity * 3;
}

std::size_t ChunkStore::capacity_in(std::size_t bytes, const Round& round) {
  constexpr std::size_t tile = Schedule::tile;
  const std::size_t step_bytes = round_up(round.lineCount, tile) * 3 * sizeof(float) * round.parts;
  return std::max(tile, bytes / step_bytes / tile * tile);
}

ChunkStore::Block& ChunkStore::block_with_room(std::size_t floats) {
  for (Block& block : blocks_) {
    if (block.points.size() - block.points_used >= floats) return block;
  }
  // Idle blocks are too small, and would only pile up.
  std::erase_if(blocks_, [](const Block& block) { return block.points_used == 0; });
  const std::size_t generous = std::min(bytes_used_ / 2, device_.info().max_allocation);
  const std::size_t size = std::max(floats, generous / sizeof(float));
  Block block;
  if (device_.info().type == DeviceType::cpu) {
    block.host.resize(size);
    block.points = Buffer<float>::over(device_, block.host.span());
  } else {
    block.points = Buffer<float>(device_, size);
  }
  block.chunks = Buffer<Chunk>(device_, size / (3 * Schedule::tile));
  return blocks_.emplace_back(std::move(block));
}

const ChunkStore::StoredRound& ChunkStore::add(Round round) {
  const std::size_t floats = bytes_for(round) / sizeof(float);
  Block& block = block_with_room(floats);
  round.partFloats = part_floats(round);
  round.pointBase = block.points_used;
  round.chunkBase = static_cast<std::uint32_t>(block.chunks_used);
  block.points_used += floats;
  block.chunks_used += round.lineCount;
  bytes_used_ += bytes_for(round);
  return rounds_.emplace_back(StoredRound{round, block.points, block.chunks});
}

void ChunkStore::clear() {
  rounds_.clear();
  bytes_used_ = 0;
  for (Block& block : blocks_) block.points_used = block.chunks_used = 0;
}

}  // namespace clabi::detail
