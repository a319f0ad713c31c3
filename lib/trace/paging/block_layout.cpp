#include "trace/paging/block_layout.hpp"

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"
#include "support/arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// A block's place in the table of slots, and in that of requests.
constexpr std::size_t table_bytes = 2 * sizeof(std::int32_t);
constexpr std::size_t least_slots = most_needs;
/// Smaller blocks cost more to fetch, and larger ones bring more that no line reaches.
constexpr std::size_t best_cells = std::size_t{1} << 15U;
constexpr std::size_t ample_slots = 100;

}  // namespace

int3 to_int3(const Shape& shape) {
  return {static_cast<std::int32_t>(shape[0]), static_cast<std::int32_t>(shape[1]),
          static_cast<std::int32_t>(shape[2])};
}

void BlockLayout::derive() {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t edge = std::size_t{1} << shifts[axis];
    counts[axis] = std::max<std::size_t>(divide_up(runs[axis].cells, edge), 1);
    points[axis] = std::min(edge, runs[axis].cells) + 1;
  }
}

bool BlockLayout::grow() {
  // Cubes at first. Then longer rows, which are what a file or the host's memory gives quickly.
  const auto rank = [&](std::size_t axis) {
    if (counts[axis] == 1) return std::size_t{64};
    const std::size_t shift = shifts[axis];
    return axis == order[0] && shift >= 4 ? std::max<std::size_t>(shift - 2, 4) : shift;
  };
  const std::size_t axis = std::ranges::min(order, {}, rank);
  if (counts[axis] == 1) return false;
  ++shifts[axis];
  derive();
  return true;
}

BlockLayout::BlockLayout(const CellRuns& cell_runs, const HostValues& values, std::size_t bytes)
    : runs(cell_runs), stored_width(values.stored_width), order(values.order) {
  const auto block_bytes = [&] { return block_floats() * sizeof(float); };
  const auto is_small = [&] {
    const std::size_t cells = std::size_t{1} << (shifts[0] + shifts[1] + shifts[2]);
    return cells < best_cells && 2 * ample_slots * block_bytes() <= bytes;
  };
  const auto has_large_tables = [&] {
    const double size = 1.0 * table_bytes * static_cast<double>(counts[0]) *
                        static_cast<double>(counts[1] * counts[2]);
    return size > static_cast<double>(std::max(bytes / 8, least_slots * block_bytes()));
  };
  derive();
  while ((is_small() || has_large_tables()) && grow()) {
  }
  const std::size_t tables = block_count() * table_bytes;
  // The kernels count a pool's values in 31 bits.
  slots = std::min({(bytes - std::min(bytes, tables)) / block_bytes(), block_count(),
                    std::size_t{INT32_MAX} / block_size()});
  if (slots >= std::min(least_slots, block_count())) return;
  throw InputError(
      failure("memory_too_low",
              "the memory limit is too low for the blocks of one step, which take {} KB but get "
              "{}; raise it",
              divide_up(tables + least_slots * block_bytes(), 1024), bytes / 1024));
}

Region BlockLayout::region_of(std::size_t block) const {
  Region region;
  for (const std::size_t axis : order) {
    region.first[axis] = block % counts[axis] << shifts[axis];
    block /= counts[axis];
    region.count[axis] = std::min(points[axis], runs[axis].cells + 1 - region.first[axis]);
  }
  return region;
}

Blocks BlockLayout::for_kernels() const {
  Shape strides{};
  std::size_t stride = 1;
  for (const std::size_t axis : order) strides[axis] = std::exchange(stride, stride * counts[axis]);
  return {to_int3(shifts), to_int3(strides), static_cast<std::int32_t>(block_size())};
}

}  // namespace clabi::detail
