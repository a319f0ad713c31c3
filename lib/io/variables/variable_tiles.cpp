#include "io/variables/variable_tiles.hpp"

#include <algorithm>

#include "io/bytes/about_file.hpp"
#include "io/regions/spilled_tiles.hpp"
#include "io/regions/tiling.hpp"
#include "io/regions/watched_file.hpp"
#include "support/host_array.hpp"
#include "support/platform/path.hpp"

namespace clabi::detail {
namespace {

/// The variable's dimension for each index of Strides that has several values.
using DimensionMap = std::array<std::optional<std::size_t>, 4>;

DimensionMap map_dimensions(const GridSlab& part, const std::array<std::size_t, 3>& shape) {
  DimensionMap map;
  map[component_index] = part.components;
  std::size_t d = part.slab.count.size();
  for (const std::size_t axis : part.order) {
    if (shape[axis] == 1) continue;
    --d;
    while (d == part.components || part.slab.count.at(d) == 1) --d;
    map[axis] = d;
  }
  return map;
}

/// Asks the file's library for each tile.
class SlabTiles : public TileReader {
 public:
  SlabTiles(VariableFile& file, const GridSlab& part, const DimensionMap& map,
            std::size_t components, std::size_t cache)
      : file_(path_of(file.path)),
        reader_(file.open(*part.variable, product_of(part.slab.count), cache)),
        slab_(part.slab),
        map_(map),
        components_(components) {
    Strides ranks{};
    for (std::size_t i = 0; i < map.size(); ++i) ranks[i] = slab_.count.size() - map[i].value_or(0);
    sequence_ = by_stride(ranks);
  }

  void read(const Region& region, const TileSink& sink) const override {
    // Enough for a whole block, so that its chunks are unpacked once whatever the cache holds.
    constexpr std::size_t most_numbers = std::size_t{1} << 18U;
    HostArray<double> numbers;
    for_each_tile(region, components_, sequence_, most_numbers, [&](Tile tile) {
      Slab slab = slab_;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::optional<std::size_t> d = map_[axis];
        if (!d) continue;
        slab.start[*d] += tile.box.first[axis];
        slab.count[*d] = tile.box.count[axis];
      }
      numbers.resize(tile.box.size() * components_);
      file_.require_unchanged();
      about_file(path_of(file_.name()), [&] { reader_(slab, numbers.span()); });
      tile.numbers = numbers.span();
      sink(tile);
    });
    file_.require_unchanged();
  }

 private:
  WatchedFile file_;
  SlabReader reader_;
  Slab slab_;
  DimensionMap map_;
  std::size_t components_;
  IndexSequence sequence_{};
};

}  // namespace

std::unique_ptr<TileReader> variable_tiles(VariableFile& file, const GridSlab& part,
                                           const std::array<std::size_t, 3>& shape,
                                           std::size_t cache) {
  if (product_of(part.slab.count) == 0)
    throw InputError(failure("no_values", "{} has no values", quote(part.variable->name)));
  const DimensionMap map = map_dimensions(part, shape);
  const std::size_t components = part.components ? part.slab.count[*part.components] : 1;
  const std::optional<PlainVariable> plain = file.plain(*part.variable);
  if (!plain) {
    auto slabs = std::make_unique<SlabTiles>(file, part, map, components, cache);
    const Variable& variable = *part.variable;
    if (variable.chunk.empty()) return slabs;
    const bool fits_floats = variable.type == NumberType{} || variable.type.size <= 2;
    ChunkedArray array{std::move(slabs), shape, {1, 1, 1}, components, fits_floats};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const std::optional<std::size_t> d = map[axis]) array.chunk[axis] = variable.chunk[*d];
    }
    return spilled_tiles(std::move(array));
  }
  StoredLayout layout{plain->numbers, {{}, shape}, components};
  for (std::size_t d = 0; d < plain->strides.size(); ++d)
    layout.numbers.start += part.slab.start[d] * plain->strides[d];
  for (std::size_t i = 0; i < map.size(); ++i) {
    if (const std::optional<std::size_t> d = map[i]) layout.strides[i] = plain->strides[*d];
  }
  return stored_tiles(std::move(layout));
}

}  // namespace clabi::detail
