#pragma once

// Tiles of an array that lies in a file with a fixed stride for each index.

#include <bit>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "field/tile_reader.hpp"
#include "io/bytes/numbers.hpp"
#include "io/regions/watched_file.hpp"

namespace clabi::detail {

/// Where an array's numbers begin, and how they are written.
struct StoredNumbers {
  std::filesystem::path file;
  std::uint64_t start = 0;
  NumberType type{};
  std::endian order = std::endian::little;
  /// Of unbroken base64 text. Then `start` and the strides count the bytes that it stands for.
  std::optional<std::uint64_t> base64_start{};
};

struct StoredLayout {
  StoredNumbers numbers;
  /// The part of the grid that the array has.
  Region held;
  std::size_t components = 1;
  /// In bytes.
  Strides strides{};
};

/// With no gaps: by component first, and then along `axes`.
StoredLayout packed_layout(StoredNumbers numbers, const Region& held, std::size_t components,
                           const AxisSequence& axes);

enum class KeptOpen { yes, no };

/// Throws InputError if the file is too short.
std::unique_ptr<TileReader> stored_tiles(StoredLayout layout, KeptOpen kept = KeptOpen::yes);
/// Reads from a file that is open already, and not from the one that the layout names.
std::unique_ptr<TileReader> stored_tiles(StoredLayout layout, WatchedFile file);

}  // namespace clabi::detail
