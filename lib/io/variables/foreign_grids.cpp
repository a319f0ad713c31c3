#include "io/variables/foreign_grids.hpp"

#include <algorithm>

#include "io/fields/refusals.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// FLASH and Athena++ keep lists like these, with an entry for each block.
bool describes_blocks(const Variable& variable) {
  const std::string name = lower_case(leaf_of(variable.name));
  return !variable.dimensions.empty() && (name == "bounding box" || name == "refine level" ||
                                          name == "block size" || name == "logicallocations");
}

/// XDMF's writers keep a mesh's cells in integers with names like these.
bool describes_cells(const Variable& variable) {
  const std::string name = lower_case(leaf_of(variable.name));
  return variable.type.sort != NumberType::Sort::floating && !variable.dimensions.empty() &&
         (name == "topology" || contains(name, "connectivity"));
}

}  // namespace

void refuse_foreign_grids(const VariableFile& file, const std::vector<GridDimension>& dimensions) {
  std::vector<const GridDimension*> traced;
  for (const GridDimension& d : dimensions) {
    if (is_spatial(d.role) && !d.index && d.size > 1) traced.push_back(&d);
  }
  const auto is_bare = [](const GridDimension* d) { return d->position == nullptr; };
  if (!std::ranges::all_of(traced, is_bare)) return;
  for (const Variable& variable : file.variables) {
    // A mesh's values are a list, or a list for each time.
    if (describes_cells(variable) && traced.size() <= 2)
      throw InputError(unstructured_grid(quote(variable.name) + " lists the cells of a mesh"));
    const GridDimension& blocks = dimensions.front();
    if (!describes_blocks(variable) || blocks.index || blocks.size == 1 ||
        variable.dimensions.front().size != blocks.size) {
      continue;
    }
    throw InputError(failure(
        "block_grid",
        "it holds {} blocks, as {} shows, and not one grid; resample them onto one, as yt's "
        "covering_grid does, or read a single block with {}",
        blocks.size, quote(variable.name), Option{"select", "INDEX", blocks.label}));
  }
}

}  // namespace clabi::detail
