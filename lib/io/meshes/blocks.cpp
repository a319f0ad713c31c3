#include "io/meshes/blocks.hpp"

#include <algorithm>
#include <cstdint>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/mesh/block_reader.hpp"
#include "io/fields/gather.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// For each point or cell, whether any of the rules holds. It is empty if none does anywhere.
std::vector<bool> flagged_by(FieldSource& source, const std::vector<MaskRule>& rules,
                             Centering centering) {
  std::vector<bool> flags;
  for (const MaskRule& rule : rules) {
    for (std::size_t array = 0; array < source.arrays.size(); ++array) {
      const ArrayInfo& info = source.arrays[array];
      if (info.name != rule.array || info.components != 1 || info.centering != centering ||
          rule.only_on.value_or(centering) != centering) {
        continue;
      }
      read_in_order(source, array, [&](std::size_t first, std::span<const double> numbers) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
          if (!rule.masks(numbers[i])) continue;
          if (flags.empty()) flags.resize(sample_count(source.blocks, centering));
          flags[first + i] = true;
        }
      });
    }
  }
  return flags;
}

/// Also hides the cells for which `hides` is true.
template <class Test>
void hide_where(MeshBlock& block, const BlockReader& reader, const Test& hides) {
  struct Owner {
    std::shared_ptr<const void> of_grid;
    std::vector<std::uint8_t> hidden;
  };
  auto owner = std::make_shared<Owner>(Owner{block.owner, {}});
  owner->hidden.resize(reader.cell_count());
  for (std::size_t i = 0; i < reader.cell_count(); ++i)
    owner->hidden[i] = reader.is_hidden(i) || hides(i) ? 1 : 0;
  block.hidden = owner->hidden;
  block.owner = std::move(owner);
}

/// Returns whether any cell or point is flagged.
bool hide_flagged_cells(FieldSource& source, const ReadOptions& options) {
  std::vector<MaskRule> rules = std::exchange(source.ghosts, {});
  for (const MaskRule& rule : source.masks) {
    if (rule.hides_cells && lower_case(options.mask) != "none") rules.push_back(rule);
  }
  std::erase_if(source.masks, [](const MaskRule& rule) { return rule.hides_cells; });
  const std::vector<bool> points = flagged_by(source, rules, Centering::points);
  const std::vector<bool> cells = flagged_by(source, rules, Centering::cells);
  if (points.empty() && cells.empty()) return false;

  std::size_t first_point = 0;
  std::size_t first_cell = 0;
  SourceCell cell;
  for (MeshBlock& block : source.blocks) {
    const BlockReader reader(block, first_point, first_cell);
    const auto has_flagged_point = [&](std::size_t i) {
      reader.read_cell(i, cell);
      return std::ranges::any_of(cell.nodes, [&](std::uint32_t node) { return points[node]; });
    };
    hide_where(block, reader, [&](std::size_t i) {
      return (!cells.empty() && cells[first_cell + i]) || (!points.empty() && has_flagged_point(i));
    });
    first_point += reader.point_count();
    first_cell += reader.cell_count();
  }
  return true;
}

/// A grid declares its size in a few bytes, so its reader must first find the data to match.
void vouch_for_size(FieldSource& source) {
  struct Vouched : std::exception {};
  try {
    if (!source.arrays.empty())
      source.read(0, [](std::size_t, std::span<const double>) { throw Vouched(); });
  } catch (const Vouched&) {
    return;
  }
}

void list_blocks(FieldSource& source) {
  if (!source.blocks.empty()) return;
  if (source.mesh) {
    source.blocks.assign(source.mesh->blocks().begin(), source.mesh->blocks().end());
  } else {
    vouch_for_size(source);
    source.blocks.push_back({source.grid});
  }
}

/// Whether a point lies in a visible cell of a grid along the axes.
bool covers(const MeshBlock& block, const Point& point) {
  const Grid& grid = std::get<Grid>(block.grid);
  std::size_t cell = 0;
  for (std::size_t axis = 3; axis-- > 0;) {
    if (grid.shape[axis] == 1) continue;
    const double index = index_at(grid, axis, point[axis] - grid.origin[axis]);
    if (!(index >= 0 && index < static_cast<double>(grid.shape[axis] - 1))) return false;
    cell = cell * (grid.shape[axis] - 1) + static_cast<std::size_t>(index);
  }
  return block.hidden.size() == 0 || block.hidden[cell] == 0;
}

bool boxes_meet(const Box& one, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (one.min[axis] > other.max[axis] || other.min[axis] > one.max[axis]) return false;
  }
  return true;
}

}  // namespace

void hide_refined_cells(const std::vector<std::vector<FieldSource*>>& levels,
                        const ReadOptions& options) {
  struct Patch {
    MeshBlock* block;
    Box box;
    /// The patches of finer levels come before this one.
    std::size_t level_start;
  };
  std::vector<Patch> patches;
  for (std::size_t level = levels.size(); level-- > 0;) {
    const std::size_t start = patches.size();
    for (FieldSource* source : levels[level]) {
      if (!source->blocks.empty() || source->grid.direction != identity_matrix)
        throw InputError(
            failure("invalid_mesh", "a patch of its AMR is not a grid along the axes"));
      if (source->arrays.empty()) continue;
      settle_blocks(*source, options);
      patches.push_back({source->blocks.data(), source->grid.bounds(), start});
    }
  }
  for (const Patch& patch : patches) {
    std::vector<const MeshBlock*> finer;
    for (const Patch& other : std::span(patches).first(patch.level_start)) {
      if (boxes_meet(patch.box, other.box)) finer.push_back(other.block);
    }
    if (finer.empty()) continue;
    const BlockReader reader(*patch.block, 0, 0);
    hide_where(*patch.block, reader, [&](std::size_t cell) {
      // A cell's very centre lies on the faces of finer cells.
      constexpr double near_centre = 0.5137;
      Point index{};
      for (std::size_t axis = 0; axis < 3; cell /= reader.cell_shape()[axis++])
        index[axis] = static_cast<double>(cell % reader.cell_shape()[axis]) + near_centre;
      const Point point = std::get<Grid>(patch.block->grid).position(index);
      return std::ranges::any_of(finer,
                                 [&](const MeshBlock* fine) { return covers(*fine, point); });
    });
  }
}

void settle_blocks(FieldSource& source, const ReadOptions& options) {
  list_blocks(source);
  if (hide_flagged_cells(source, options)) source.mesh.reset();
}

void build_mesh(FieldSource& source, const ReadOptions& options) {
  if (source.blocks.empty() && !source.mesh) return;
  settle_blocks(source, options);
  if (!source.mesh) source.mesh = Mesh::view(source.blocks);
}

std::size_t sample_count(const std::vector<MeshBlock>& blocks, Centering centering) {
  std::size_t count = 0;
  for (const MeshBlock& block : blocks) {
    const BlockReader reader(block, 0, 0);
    count += centering == Centering::points ? reader.point_count() : reader.cell_count();
  }
  return count;
}

int greatest_dimension(const std::vector<MeshBlock>& blocks) {
  int greatest = -1;
  for (const MeshBlock& block : blocks) {
    const BlockReader reader(block, 0, 0);
    const auto* cells = std::get_if<UnstructuredGrid>(&block.grid);
    const int most =
        cells != nullptr ? 3 : 3 - static_cast<int>(std::ranges::count(reader.shape(), 1));
    for (std::size_t i = 0; i < reader.cell_count() && greatest < most; ++i) {
      if (reader.is_hidden(i)) continue;
      const CellTypeInfo* type =
          cells == nullptr ? nullptr
                           : find_cell_type(cells->types[cells->types.size() == 1 ? 0 : i]);
      greatest = std::max(greatest, type != nullptr ? type->dimension : most);
    }
  }
  return greatest;
}

void read_in_order(FieldSource& source, std::size_t array, const NumberSink& sink) {
  if (source.order(array) == AxisSequence{0, 1, 2}) return source.read(array, sink);
  const ArrayInfo info = source.arrays[array];
  // Only a source of one structured block has another order.
  if (!source.mesh && !source.blocks.empty())
    source.grid.shape = BlockReader(source.blocks[0], 0, 0).shape();
  HostArray<double> numbers;
  for_each_number(
      source, array,
      [&] { numbers.resize(info.components * sample_count(source, info.centering)); },
      [&](std::size_t sample, std::size_t component, double number) {
        numbers.span()[info.components * sample + component] = number;
      });
  sink(0, numbers.span());
}

}  // namespace clabi::detail
