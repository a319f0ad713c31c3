#include "field/mesh/box_tree.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

using WholeBox = std::array<std::int32_t, 6>;
constexpr WholeBox empty_box{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN, INT32_MIN};

void include(WholeBox& box, const std::int32_t* low, const std::int32_t* high) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box[axis] = std::min(box[axis], low[axis]);
    box[axis + 3] = std::max(box[axis + 3], high[axis]);
  }
}

/// The margin covers the one that cl/trace/mesh/search.cl gives each cell.
WholeBox box_of_cell(const CellTable& table, std::size_t rank) {
  WholeBox box = empty_box;
  for (const std::uint32_t point : table.cell(rank).points) {
    const std::int32_t* whole = table.points.span()[point].whole.data();
    include(box, whole, whole);
  }
  const std::int32_t longest = std::max({box[3] - box[0], box[4] - box[1], box[5] - box[2]});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t margin =
        2 +
        (table.dimension == 2 ? longest / 4 : (box[axis + 3] - box[axis]) / 32 + longest / 4096);
    box[axis] -= margin;
    box[axis + 3] += margin;
  }
  return box;
}

}  // namespace

void build_box_tree(CellTable& table) {
  const std::size_t leaves = divide_up(table.size(), cells_per_leaf);
  for (std::size_t level = 1; level < leaves; level *= 4) table.first_leaf += level;
  table.boxes.assign(table.first_leaf + round_up(leaves, std::size_t{4}), empty_box);
  parallel_for(leaves, 4096, [&](std::size_t begin, std::size_t end) {
    const std::size_t last = std::min(end * cells_per_leaf, table.size());
    for (std::size_t rank = begin * cells_per_leaf; rank < last; ++rank) {
      const WholeBox box = box_of_cell(table, rank);
      include(table.boxes[table.first_leaf + rank / cells_per_leaf], box.data(), &box[3]);
    }
  });
  for (std::size_t node = table.first_leaf + leaves - 1; node > 0; --node)
    include(table.boxes[(node - 1) / 4], table.boxes[node].data(), &table.boxes[node][3]);
}

}  // namespace clabi::detail
