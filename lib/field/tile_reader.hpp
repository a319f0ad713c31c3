#pragma once

// A file's array, read a box at a time in the order that suits the file.

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <variant>

#include "field/region_reader.hpp"

namespace clabi::detail {

/// One for each of x, y and z, and then one for the component.
using Strides = std::array<std::size_t, 4>;
inline constexpr std::size_t component_index = 3;

/// All the components of a box of values, in any order but with no gaps. A missing one is NaN.
struct Tile {
  Region box;
  std::size_t components = 1;
  Strides strides{};
  std::variant<std::span<const float>, std::span<const double>> numbers{};
};

using TileSink = std::function<void(const Tile&)>;

/// Any number of threads may use one at once. It needs nothing of the source that made it.
class TileReader {
 public:
  virtual ~TileReader() = default;

  /// Hands over tiles that cover the region. Where they overlap, the later one counts.
  virtual void read(const Region& region, const TileSink& sink) const = 0;
  /// Every tile is of floats.
  virtual bool holds_floats() const { return false; }
  /// A short cut past `read`, if the file has floats by component first, and then x, y and z.
  virtual bool copy_floats(const Region& /*region*/, std::span<float> /*out*/) const {
    return false;
  }
};

/// Thrown for an array that has no tiles. The text completes "it must be read whole, since ...".
class ReadOnlyWhole : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Of the value at (i, j, k) among those of a region, with x running fastest.
inline std::size_t place_in(const Region& region, const std::array<std::size_t, 3>& at) {
  return at[0] - region.first[0] +
         region.count[0] * (at[1] - region.first[1] + region.count[1] * (at[2] - region.first[2]));
}

/// Calls visit(place, component, number) for each number of a tile that lies within `region`.
template <class Visit>
void for_each_in_tile(const Tile& tile, const Region& region, const Visit& visit) {
  const auto visit_all = [&](auto numbers) {
    // No store can alias these copies, so they stay in registers.
    const Visit local = visit;
    const Region box = tile.box;
    const Strides strides = tile.strides;
    for (std::size_t k = 0; k < box.count[2]; ++k) {
      for (std::size_t j = 0; j < box.count[1]; ++j) {
        const std::size_t row =
            place_in(region, {box.first[0], box.first[1] + j, box.first[2] + k});
        for (std::size_t c = 0; c < tile.components; ++c) {
          const auto* from = &numbers[j * strides[1] + k * strides[2] + c * strides[3]];
          for (std::size_t i = 0; i < box.count[0]; ++i) local(row + i, c, from[i * strides[0]]);
        }
      }
    }
  };
  std::visit(visit_all, tile.numbers);
}

}  // namespace clabi::detail
