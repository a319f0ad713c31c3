#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clabi/field/geometry.hpp"

namespace clabi::mpi::detail {

/// The seeds' numbers along a Morton curve, so that any stretch of them lies close together.
std::vector<std::uint64_t> morton_order(std::span<const Point> seeds);

/// A hash of the seeds, by which the ranks check that they hold the same ones.
std::uint64_t digest_of(std::span<const Point> seeds);

}  // namespace clabi::mpi::detail
