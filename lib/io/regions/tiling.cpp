#include "io/regions/tiling.hpp"

#include <algorithm>
#include <utility>

namespace clabi::detail {

IndexSequence by_stride(const Strides& strides) {
  IndexSequence sequence{0, 1, 2, component_index};
  std::ranges::sort(sequence, {}, [&](std::size_t i) { return std::pair(strides[i], i); });
  return sequence;
}

Strides sizes_of(const Tile& tile) {
  return {tile.box.count[0], tile.box.count[1], tile.box.count[2], tile.components};
}

void for_each_tile(const Region& region, std::size_t components, const IndexSequence& sequence,
                   std::size_t most, const std::function<void(Tile)>& visit) {
  if (region.size() == 0) return;
  // However slowly x runs in the file, a tile fills whole cache lines of its destination.
  constexpr std::size_t shortest_row = 32;
  Region full{{}, {std::min(region.count[0], shortest_row), 1, 1}};
  std::array<std::size_t, 3> axes{};
  std::ranges::remove_copy(sequence, axes.begin(), component_index);
  for (const std::size_t axis : axes) {
    std::size_t& count = full.count[axis];
    count = std::clamp(most / (components * full.size() / count), count, region.count[axis]);
    if (count < region.count[axis]) break;
  }
  Tile tile{region, components};
  for (bool more = true; more;) {
    for (const std::size_t axis : axes) {
      const std::size_t end = region.first[axis] + region.count[axis];
      tile.box.count[axis] = std::min(full.count[axis], end - tile.box.first[axis]);
    }
    std::size_t stride = 1;
    for (const std::size_t i : sequence)
      tile.strides[i] = std::exchange(stride, stride * sizes_of(tile)[i]);
    visit(tile);
    more = std::ranges::any_of(axes, [&](std::size_t axis) {
      std::size_t& first = tile.box.first[axis];
      first += full.count[axis];
      if (first < region.first[axis] + region.count[axis]) return true;
      first = region.first[axis];
      return false;
    });
  }
}

}  // namespace clabi::detail
