#pragma once

#include <memory>
#include <optional>

#include "io/variables/variables.hpp"

namespace clabi::detail {

/// The part of a variable that lies on a grid.
struct GridSlab {
  const Variable* variable;
  Slab slab;
  /// The dimension that has them.
  std::optional<std::size_t> components;
  /// Of its other dimensions that have several values.
  AxisSequence order{0, 1, 2};
};

/// `shape` is that of the values on the grid, and `cache` is as FieldSource::tiles has it.
std::unique_ptr<TileReader> variable_tiles(VariableFile& file, const GridSlab& part,
                                           const std::array<std::size_t, 3>& shape,
                                           std::size_t cache);

}  // namespace clabi::detail
