#include "io/meshes/blocks.hpp"

#include <algorithm>
#include <cstdint>

#include "field/mesh/block_reader.hpp"
#include "io/fields/gather.hpp"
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

  struct Owner {
    std::shared_ptr<const void> of_grid;
    std::vector<std::uint8_t> hidden;
  };
  std::size_t first_point = 0;
  std::size_t first_cell = 0;
  SourceCell cell;
  for (MeshBlock& block : source.blocks) {
    const BlockReader reader(block, first_point, first_cell);
    const auto has_flagged_point = [&](std::size_t i) {
      reader.read_cell(i, cell);
      return std::ranges::any_of(cell.nodes, [&](std::uint32_t node) { return points[node]; });
    };
    auto owner = std::make_shared<Owner>(Owner{block.owner, {}});
    owner->hidden.resize(reader.cell_count());
    for (std::size_t i = 0; i < reader.cell_count(); ++i) {
      const bool hides = reader.is_hidden(i) || (!cells.empty() && cells[first_cell + i]) ||
                         (!points.empty() && has_flagged_point(i));
      owner->hidden[i] = hides ? 1 : 0;
    }
    first_point += reader.point_count();
    first_cell += reader.cell_count();
    block.hidden = owner->hidden;
    block.owner = std::move(owner);
  }
  return true;
}

void list_blocks(FieldSource& source) {
  if (!source.blocks.empty()) return;
  if (source.mesh) {
    source.blocks.assign(source.mesh->blocks().begin(), source.mesh->blocks().end());
  } else {
    source.blocks.push_back({source.grid});
  }
}

}  // namespace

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
