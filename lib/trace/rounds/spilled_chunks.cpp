#include "trace/rounds/spilled_chunks.hpp"

#include <algorithm>

#include "support/parallel.hpp"
#include "trace/kernels/schedule.hpp"
#include "trace/rounds/pinning.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t chunks_for_a_thread = 2048;
constexpr std::size_t tile = Schedule::tile;

}  // namespace

void SpilledChunks::take(const Queue& queue, ChunkStore& store) {
  await_copy();
  slots_.resize(std::max(slots_.size(), store.bytes_used() / sizeof(float)));
  pin(slots_.pages(), slots_.size() * sizeof(float), queue.device());
  const std::size_t first = kept_.size();
  std::size_t floats = 0;
  std::size_t parts = 0;
  sources_.clear();
  for (const ChunkStore::StoredRound& stored : store.rounds()) {
    const std::size_t size = ChunkStore::bytes_for(stored.round) / sizeof(float);
    queue.read(stored.points, slots_.span().subspan(floats, size), stored.round.pointBase);
    list_chunks(queue, stored, floats);
    floats += size;
    parts = stored.round.parts;
  }
  store.clear();
  for (std::size_t part = 1; part < parts; ++part) parts_[part].resize(parts_[0].size());
  copying_ = std::async(std::launch::async | std::launch::deferred,
                        [this, first, parts] { copy_points(kept_.span().subspan(first), parts); });
}

void SpilledChunks::list_chunks(const Queue& queue, const ChunkStore::StoredRound& stored,
                                std::size_t first_float) {
  const Round& round = stored.round;
  chunks_.resize(round.lineCount);
  queue.read(stored.chunks, chunks_.span(), round.chunkBase);
  const std::span<Kept> kept = kept_.extend(round.lineCount);
  std::size_t end = parts_[0].size();
  for (std::size_t slot = 0; slot < kept.size(); ++slot) {
    const Chunk& chunk = chunks_.span()[slot];
    kept[slot] = {chunk, round.hasBoth != 0 && chunk.id % 2 == 1, end};
    sources_.push_back(
        {first_float + slot / tile * tile * 3 * round.capacity + slot % tile, round.partFloats});
    end += chunk.count;
  }
  parts_[0].resize(end);
}

void SpilledChunks::copy_points(std::span<const Kept> kept, std::size_t parts) {
  parallel_for(kept.size(), chunks_for_a_thread, [&](std::size_t first, std::size_t last) {
    for (std::size_t part = 0; part < parts; ++part) {
      for (std::size_t i = first; i < last; ++i) {
        const float* from = &slots_.span()[sources_[i].first + part * sources_[i].part_floats];
        for (LocalPoint& to : parts_[part].span().subspan(kept[i].start, kept[i].chunk.count)) {
          to = {from[0], from[tile], from[2 * tile]};
          from += 3 * tile;
        }
      }
    }
  });
}

void SpilledChunks::await_copy() {
  if (copying_.valid()) copying_.get();
}

void SpilledChunks::drop_unended(std::span<const LineEnd> ends) {
  await_copy();
  for (Kept& kept : kept_.span()) {
    if (ends[kept.chunk.id].reason == 0) kept.chunk.count = 0;
  }
}

void SpilledChunks::pack(std::size_t part, std::span<const std::uint64_t> offsets,
                         std::span<const LineSummary> summaries, std::span<LocalPoint> packed) {
  await_copy();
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
  await_copy();
  kept_.resize(0);
  for (HostArray<LocalPoint>& part : parts_) part.resize(0);
}

std::size_t SpilledChunks::bytes() const {
  std::size_t bytes = kept_.size() * sizeof(Kept);
  for (const HostArray<LocalPoint>& part : parts_) bytes += part.size() * sizeof(LocalPoint);
  return bytes;
}

}  // namespace clabi::detail
