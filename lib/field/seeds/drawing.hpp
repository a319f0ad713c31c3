#pragma once

#include <random>
#include <vector>

#include "clabi/error.hpp"
#include "clabi/field/geometry.hpp"
#include "support/message.hpp"

namespace clabi::detail {

/// Gives an empty list with room for `count` seeds. Throws InputError if they are too many.
inline std::vector<Point> room_for(double count) {
  constexpr double most_seeds = 0x1p32;
  if (count > most_seeds) {
    throw InputError(failure("too_many_seeds", "{:.0f} seeds are too many; the limit is {:.0f}",
                             count, most_seeds));
  }
  std::vector<Point> seeds;
  seeds.reserve(static_cast<std::size_t>(count));
  return seeds;
}

/// From 0 up to 1. The standard fixes the engine's output, but not that of its distributions.
inline double draw(std::mt19937_64& engine) {
  return static_cast<double>(engine() >> 11U) * 0x1p-53;
}

}  // namespace clabi::detail
