#pragma once

#include <memory>

#include "field/tile_reader.hpp"

namespace clabi::detail {

/// An array that its file gives only in whole chunks.
struct ChunkedArray {
  std::unique_ptr<TileReader> tiles;
  std::array<std::size_t, 3> shape{};
  std::array<std::size_t, 3> chunk{};
  std::size_t components = 1;
  /// A float holds each of its numbers exactly.
  bool fits_floats = false;
};

/// Unpacks each chunk once, when it is first needed, and keeps it in a temporary file. No cache in
/// memory would do: a block of cells may need a little of more chunks than the memory limit holds.
///
/// The file is in TMPDIR or else /var/tmp, and leaves half of the free space there. A chunk that
/// finds no room is unpacked each time.
std::unique_ptr<TileReader> spilled_tiles(ChunkedArray array);

}  // namespace clabi::detail
