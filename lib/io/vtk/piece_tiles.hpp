#pragma once

#include <memory>
#include <string>
#include <vector>

#include "field/tile_reader.hpp"

namespace clabi::detail {

/// One piece's share of an array.
struct TiledPiece {
  Region used;
  std::unique_ptr<TileReader> values;
  /// Its flags of values that another piece owns, if it has those, and their name.
  std::unique_ptr<TileReader> ghosts{};
  std::string ghost_name{};
};

/// Where pieces overlap, the last that owns a value gives it, or else the last that has it.
std::unique_ptr<TileReader> joined_tiles(std::vector<TiledPiece> pieces, std::size_t components);

}  // namespace clabi::detail
