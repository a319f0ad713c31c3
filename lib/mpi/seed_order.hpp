#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi::mpi::detail {

/// The seeds' numbers along a Morton curve, so that any stretch of them lies close together.
std::vector<std::uint64_t> neighbourly_order(std::span<const Point> seeds);

/// Tells whether two ranks hold the same seeds.
std::uint64_t digest_of(std::span<const Point> seeds);

}  // namespace clabi::mpi::detail
