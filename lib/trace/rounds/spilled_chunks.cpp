#include "trace/rounds/spilled_chunks.hpp"

#include <algorithm>

#include "support/parallel.hpp"
#include "trace/kernels/schedule.hpp"
#include "trace/rounds/pinning.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t chunks_for_a_thread = 2048;

}  // namespace

void SpilledChunks::take(const Queue& queue, ChunkStore& store) {
  for (const ChunkStore::StoredRound& stored : store.rounds()) take_round(queue, stored);
  store.clear();
}

void SpilledChunks::take_round(const Queue& queue, const ChunkStore::StoredRound& stored) {
  const Round& round = stored.round;
  chunks_.resize(round.lineCount);
  queue.read(stored.chunks, chunks_.span(), round.chunkBase);
  slots_.resize(std::max(slots_.size(), ChunkStore::bytes_for(round) / sizeof(float)));
  pin(slots_.pages(), slots_.size() * sizeof(float), queue.device());
  queue.read(stored.points, slots_.span().first(ChunkStore::bytes_for(round) / sizeof(float)),
             round.pointBase);

  const std::span<Kept> kept = kept_.extend(round.lineCount);
  std::size_t end = parts_[0].size();
  for (std::size_t slot = 0; slot < kept.size(); ++slot) {
    const Chunk& chunk = chunks_.span()[slot];
    kept[slot] = {chunk, round.hasBoth != 0 && chunk.id % 2 == 1, end};
    end += chunk.count;
  }
  for (std::size_t part = 0; part < round.parts; ++part) {
    parts_[part].resize(end);
    parallel_for(kept.size(), chunks_for_a_thread, [&](std::size_t first, std::size_t last) {
      constexpr std::size_t tile = Schedule::tile;
      for (std::size_t slot = first; slot < last; ++slot) {
        const float* from = &slots_.span()[part * round.partFloats +
                                           slot / tile * tile * 3 * round.capacity + slot % tile];
        for (LocalPoint& to :
             parts_[part].span().subspan(kept[slot].start, kept[slot].chunk.count)) {
          to = {from[0], from[tile], from[2 * tile]};
          from += 3 * tile;
        }
      }
    });
  }
}

void SpilledChunks::drop_unended(std::span<const LineEnd> ends) {
  for (Kept& kept : kept_.span()) {
    if (ends[kept.chunk.id].reason == 0) kept.chunk.count = 0;
  }
}

void SpilledChunks::pack(std::size_t part, std::span<const std::uint64_t> offsets,
                         std::span<const LineSummary> summaries,
                         std::span<LocalPoint> packed) const {
  const std::span<const LocalPoint> all = parts_[part].span();
  parallel_for(kept_.size(), chunks_for_a_thread, [&](std::size_t first, std::size_t last) {
    for (const auto& [chunk, is_reversed, start] : kept_.span().subspan(first, last - first)) {
      const std::size_t seed = chunk.id / 2;
      const std::size_t place = summaries[seed].seed_place;
      // A loop through the seed has dropped its backward half.
      if (chunk.count == 0 || (is_reversed && place == 0)) continue;
      const std::span<const LocalPoint> points = all.subspan(start, chunk.count);
      LocalPoint* at_seed = &packed[offsets[seed] - offsets[0] + place];
      if (is_reversed) {
        std::ranges::reverse_copy(points, at_seed - (chunk.first + chunk.count - 1));
      } else {
        std::ranges::copy(points, at_seed + chunk.first);
      }
    }
  });
}

void SpilledChunks::clear() {
  kept_.resize(0);
  for (HostArray<LocalPoint>& part : parts_) part.resize(0);
}

std::size_t SpilledChunks::bytes() const {
  std::size_t bytes = kept_.size() * sizeof(Kept);
  for (const HostArray<LocalPoint>& part : parts_) bytes += part.size() * sizeof(LocalPoint);
  return bytes;
}

}  // namespace clabi::detail
