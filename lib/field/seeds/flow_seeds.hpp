#pragma once

// Random seeds that look at the vectors, since many fields are mostly still or masked.

#include <array>
#include <optional>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

/// Where seeds may lie.
struct SeedRoom {
  std::optional<Box> bounds{};
  double min_speed = 0;
  std::array<bool, 3> is_periodic{};
};

struct FlowSeeds {
  std::vector<Point> points;
  /// The median of their speeds. It is 0 if nothing flows, and the points then lie anywhere.
  double speed = 0;
};

/// Draws up to `count` seeds evenly from where the flow is unmasked and faster than the room's
/// `min_speed`. Failing that they are just unmasked, and failing that they lie anywhere.
FlowSeeds seeds_in_flow(const VectorField& field, const SeedRoom& room, std::size_t count);

/// The same, but a place's chance goes with the square of its speed. That finds jets and vessels
/// among slow flow or noise.
FlowSeeds seeds_in_fast_flow(const VectorField& field, const SeedRoom& room, std::size_t count);

}  // namespace clabi::detail
