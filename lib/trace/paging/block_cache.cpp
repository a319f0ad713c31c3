#include "trace/paging/block_cache.hpp"

#include <algorithm>
#include <optional>

#include "trace/rounds/pinning.hpp"

namespace clabi::detail {
namespace {

/// More at a time would keep a caller waiting who wants to cancel.
constexpr std::size_t most_bytes_served = std::size_t{256} << 20U;
constexpr std::size_t staged_bytes = std::size_t{32} << 20U;

std::size_t at(std::int32_t index) { return static_cast<std::size_t>(index); }

std::span<const std::int32_t> blocks_of(const Needs& needs) {
  return std::span(needs.blocks).first(needs.count);
}

bool is_cpu(const Queue& queue) { return queue.device().info().type == DeviceType::cpu; }

}  // namespace

BlockCache::BlockCache(Queue queue, const HostValues& values, const CellRuns& runs,
                       std::size_t bytes)
    : queue_(std::move(queue)),
      layout_(runs, values, std::min(bytes, queue_.device().info().max_allocation - sizeof(float))),
      filler_(values, layout_),
      slots_(queue_.device(), layout_.block_count()),
      asked_(queue_.device(), layout_.block_count()),
      table_(layout_.block_count(), absent_block) {
  const std::size_t block_floats = layout_.block_floats();
  // A CPU loads one float past the last vector.
  const std::size_t floats = layout_.slots * block_floats + 1;
  if (is_cpu(queue_)) {
    host_.resize(floats);
    pool_ = Buffer<float>::over(queue_.device(), host_.span());
  } else {
    const std::size_t staged = staged_bytes / sizeof(float) / block_floats;
    host_.resize(std::clamp<std::size_t>(staged, 1, layout_.slots) * block_floats);
    pin(host_.pages(), host_.size() * sizeof(float), queue_.device());
    pool_ = Buffer<float>(queue_.device(), floats);
  }
  for (std::size_t slot = 0; slot < layout_.slots; ++slot)
    free_.insert(free_.end(), static_cast<std::int32_t>(slot));
  queue_.write(slots_, table_);
  queue_.zero(asked_);
}

std::vector<const Needs*> BlockCache::on_the_way(std::span<const Needs> requests) {
  std::vector<std::pair<std::int32_t, const Needs*>> ahead;
  for (int turn = 0; turn < 2 && ahead.empty(); ++turn) {
    if (turn == 1) rises_ = !rises_;
    for (const Needs& request : requests) {
      // A line is served when the sweep reaches the last block that it lacks.
      std::int32_t distance = INT32_MIN;
      for (const std::int32_t block : blocks_of(request)) {
        if (table_[at(block)] == absent_block)
          distance = std::max(distance, rises_ ? block - front_ : front_ - block);
      }
      if (distance >= 0) ahead.emplace_back(distance, &request);
    }
  }
  std::ranges::sort(ahead);
  std::vector<const Needs*> sorted;
  sorted.reserve(ahead.size());
  for (const auto& [distance, request] : ahead) sorted.push_back(request);
  return sorted;
}

std::int32_t BlockCache::evict(const std::set<std::int32_t>& kept) {
  const auto may_go = [&](std::int32_t block) { return !kept.contains(block); };
  const std::int32_t lowest = *std::find_if(held_.begin(), held_.end(), may_go);
  const std::int32_t highest = *std::find_if(held_.rbegin(), held_.rend(), may_go);
  const std::int32_t block = front_ - lowest > highest - front_ ? lowest : highest;
  held_.erase(block);
  return std::exchange(table_[at(block)], absent_block);
}

void BlockCache::serve(std::span<const Needs> requests, std::size_t slots) {
  const std::size_t block_bytes = layout_.block_floats() * sizeof(float);
  const std::size_t most = std::min(std::max(free_.size(), slots), most_bytes_served / block_bytes);
  std::set<std::int32_t> kept;
  std::vector<std::int32_t> wanted;
  for (const Needs* request : on_the_way(requests)) {
    if (!kept.empty() && layout_.slots < layout_.block_count() &&
        kept.size() + request->count > layout_.slots) {
      break;
    }
    for (const std::int32_t block : blocks_of(*request)) {
      if (kept.insert(block).second && table_[at(block)] == absent_block) wanted.push_back(block);
    }
    if (wanted.size() >= most) break;
  }
  if (wanted.empty()) return;
  std::ranges::sort(wanted);
  front_ = rises_ ? wanted.back() : wanted.front();

  while (free_.size() < wanted.size()) free_.insert(evict(kept));
  std::vector<std::int32_t> places(wanted.size());
  std::copy_n(free_.begin(), places.size(), places.begin());
  // Should a read fail, the device's table must not name the slots that it spoils.
  try {
    fetch(wanted, places);
  } catch (...) {
    queue_.write(slots_, table_);
    throw;
  }
  free_.erase(free_.begin(), free_.upper_bound(places.back()));
  for (std::size_t i = 0; i < wanted.size(); ++i) table_[at(wanted[i])] = places[i];
  held_.insert(wanted.begin(), wanted.end());
  queue_.write(slots_, table_);
}

void BlockCache::fetch(std::span<const std::int32_t> blocks, std::span<const std::int32_t> places) {
  const std::size_t size = layout_.block_floats();
  const bool is_direct = is_cpu(queue_);
  // No launch may be reading what is about to change.
  queue_.finish();
  for (std::size_t done = 0; done < blocks.size();) {
    const std::size_t count = std::min(blocks.size() - done, host_.size() / size);
    const auto room = [&](std::size_t i, std::size_t run) {
      return host_.span().subspan((is_direct ? at(places[done + i]) : i) * size, run * size);
    };
    filler_.fill(blocks.subspan(done, count), [&](std::size_t i) { return room(i, 1).data(); });
    std::optional<Event> sent;
    for (std::size_t i = 0; i < count;) {
      std::size_t last = i;
      // A CPU's driver copies nothing, so there one write may span the gaps.
      while (last + 1 < count && (is_direct || places[done + last + 1] == places[done + last] + 1))
        ++last;
      const std::size_t run = at(places[done + last] - places[done + i]) + 1;
      sent = queue_.enqueue_write(pool_, room(i, run), at(places[done + i]) * size);
      i = last + 1;
    }
    sent->wait();
    done += count;
  }
}

}  // namespace clabi::detail
