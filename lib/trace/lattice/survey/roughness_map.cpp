#include "trace/lattice/survey/roughness_map.hpp"

#include <algorithm>

#include "field/tile_reader.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

constexpr float unmeasured = -1;

}  // namespace

RoughnessMap::RoughnessMap(Queue queue, const LocalFrame& frame)
    : queue_(std::move(queue)),
      frame_(frame),
      counts_(roughness_boxes(frame)),
      own_(Region{{}, counts_}.size(), unmeasured),
      entries_(own_.size()),
      buffer_(queue_.device(), own_.size()) {
  queue_.zero(buffer_);
}

template <class Visit>
void RoughnessMap::for_each_around(const Region& boxes, const Visit& visit) const {
  const auto low = [&](std::size_t axis) {
    return std::max<std::size_t>(boxes.first[axis], 1) - 1;
  };
  const auto high = [&](std::size_t axis) {
    return std::min(boxes.first[axis] + boxes.count[axis] + 1, counts_[axis]);
  };
  for (std::size_t k = low(2); k < high(2); ++k) {
    for (std::size_t j = low(1); j < high(1); ++j) {
      for (std::size_t i = low(0); i < high(0); ++i) visit(place_in({{}, counts_}, {i, j, k}));
    }
  }
}

Region RoughnessMap::boxes_of(const Region& points) const {
  Region boxes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto box_at = [&](std::size_t i) {
      return std::min(i / roughness_box, counts_[axis] - 1);
    };
    boxes.first[axis] = box_at(points.first[axis]);
    boxes.count[axis] = box_at(points.first[axis] + points.count[axis] - 1) + 1 - boxes.first[axis];
  }
  return boxes;
}

void RoughnessMap::measure_around(std::span<const Region> regions) {
  std::vector<std::size_t> wanted;
  for (const Region& region : regions) {
    for_each_around(region, [&](std::size_t box) {
      if (own_[box] == unmeasured) wanted.push_back(box);
    });
  }
  if (regions.size() > 1) std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  constexpr std::size_t longest_run = 64;
  parallel_for(wanted.size(), 4 * longest_run, [&](std::size_t begin, std::size_t end) {
    std::vector<BoxRoughness> run;
    for (std::size_t i = begin; i < end; i += run.size()) {
      const std::size_t first = wanted[i];
      const std::size_t most = std::min({end - i, counts_[0] - first % counts_[0], longest_run});
      run.resize(1);
      while (run.size() < most && wanted[i + run.size()] == first + run.size()) run.emplace_back();
      const std::size_t row = first / counts_[0];
      measure_boxes(frame_, {first % counts_[0], row % counts_[1], row / counts_[1]}, run);
      std::ranges::transform(run, &own_[first], &BoxRoughness::miss);
    }
  });
}

void RoughnessMap::fill(std::span<const Region> regions) {
  std::size_t lowest = SIZE_MAX;
  std::size_t highest = 0;
  for (const Region& region : regions) {
    for (std::size_t n = 0; n < region.size(); ++n) {
      const std::size_t row = n / region.count[0];
      const Shape box{region.first[0] + n % region.count[0],
                      region.first[1] + row % region.count[1],
                      region.first[2] + row / region.count[1]};
      const std::size_t index = place_in({{}, counts_}, box);
      float entry = 0;
      for_each_around({box, {1, 1, 1}},
                      [&](std::size_t other) { entry = std::max(entry, own_[other]); });
      entries_[index] = entry;
      lowest = std::min(lowest, index);
      highest = std::max(highest, index);
    }
  }
  queue_.write(buffer_, std::span(entries_).subspan(lowest, highest + 1 - lowest), lowest);
}

const Buffer<float>& RoughnessMap::covering(const BlockCache* cache) {
  static const std::set<std::int32_t> whole{0};
  const std::set<std::int32_t>& held = cache != nullptr ? cache->held() : whole;
  is_covered_.resize(cache != nullptr ? cache->layout().block_count() : 1);
  std::vector<Region> regions;
  for (const std::int32_t number : held) {
    const auto block = static_cast<std::size_t>(number);
    if (is_covered_[block]) continue;
    regions.push_back(cache != nullptr ? boxes_of(cache->layout().region_of(block))
                                       : Region{{}, counts_});
  }
  if (regions.empty()) return buffer_;
  measure_around(regions);
  fill(regions);
  for (const std::int32_t block : held) is_covered_[static_cast<std::size_t>(block)] = true;
  return buffer_;
}

}  // namespace clabi::detail
