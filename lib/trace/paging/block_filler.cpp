#include "trace/paging/block_filler.hpp"

#include <algorithm>
#include <atomic>

#include "support/parallel.hpp"

namespace clabi::detail {

std::vector<std::size_t> BlockFiller::runs_in(std::span<const std::int32_t> blocks) const {
  // A file gives one long row much faster than several short ones.
  const std::size_t longest = values_.is_in_file ? 8 * cached_values / layout_.block_size() : 1;
  const std::size_t in_a_row = layout_.counts[layout_.order[0]];
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 1; i < blocks.size(); ++i) {
    if (blocks[i] != blocks[i - 1] + 1 || static_cast<std::size_t>(blocks[i]) % in_a_row == 0 ||
        i - starts.back() >= longest) {
      starts.push_back(i);
    }
  }
  starts.push_back(blocks.size());
  return starts;
}

Region BlockFiller::part_of(std::int32_t block, unsigned wrapped) const {
  Region part = layout_.region_of(static_cast<std::size_t>(block));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t before =
        std::min(part.count[axis], layout_.runs[axis].wraps_at - part.first[axis]);
    const bool is_after = (wrapped >> axis & 1U) != 0;
    if (is_after) part.first[axis] = 0;
    part.count[axis] = is_after ? part.count[axis] - before : before;
  }
  return part;
}

void BlockFiller::fill_wrapped(std::int32_t block, float* to) const {
  const Shape before = part_of(block, 0).count;
  for (unsigned wrapped = 1; wrapped < 8; ++wrapped) {
    std::size_t offset = 0;
    for (std::size_t axis = 3; axis-- > 0;)
      offset = offset * layout_.points[axis] + ((wrapped >> axis & 1U) != 0 ? before[axis] : 0);
    if (const Region part = part_of(block, wrapped); part.size() > 0)
      values_.copy(part, to + offset * values_.stored_width, layout_.points);
  }
}

void BlockFiller::fill(std::span<const std::int32_t> blocks,
                       const std::function<float*(std::size_t)>& room) {
  const auto fill_together = [&](std::size_t begin, std::size_t end, HostArray<float>& scratch) {
    const std::size_t axis = layout_.order[0];
    const Region last = part_of(blocks[end - 1], 0);
    Region all = part_of(blocks[begin], 0);
    all.count[axis] = last.first[axis] + last.count[axis] - all.first[axis];
    scratch.resize(values_.components * all.size());
    values_.read(all, scratch.span());
    HostValues read = values_;
    read.shape = all.count;
    read.in_place = scratch.span();
    for (std::size_t i = begin; i < end; ++i) {
      Region part{{}, part_of(blocks[i], 0).count};
      part.first[axis] = part_of(blocks[i], 0).first[axis] - all.first[axis];
      read.copy(part, room(i), layout_.points);
    }
  };

  const std::vector<std::size_t> starts = runs_in(blocks);
  const std::size_t threads = thread_count(blocks.size() * layout_.block_size(), 2 * cached_values);
  scratch_.resize(std::max(scratch_.size(), threads));
  std::atomic<std::size_t> next = 1;
  run_in_parallel(threads, [&](std::size_t thread) {
    for (std::size_t run = next++; run < starts.size(); run = next++) {
      const std::size_t begin = starts[run - 1];
      if (starts[run] > begin + 1) {
        fill_together(begin, starts[run], scratch_[thread]);
      } else {
        values_.copy(part_of(blocks[begin], 0), room(begin), layout_.points);
      }
      for (std::size_t i = begin; i < starts[run]; ++i) fill_wrapped(blocks[i], room(i));
    }
  });
}

}  // namespace clabi::detail
