#pragma once

#include <functional>

#include "field/tile_reader.hpp"

namespace clabi::detail {

/// The indices of Strides, from the one that runs fastest.
using IndexSequence = std::array<std::size_t, 4>;

IndexSequence by_stride(const Strides& strides);

/// The sizes of a tile, in the order of Strides.
Strides sizes_of(const Tile& tile);

/// Cuts a region into tiles of about `most` numbers that are laid out in `sequence`. They have no
/// numbers yet.
void for_each_tile(const Region& region, std::size_t components, const IndexSequence& sequence,
                   std::size_t most, const std::function<void(Tile)>& visit);

}  // namespace clabi::detail
