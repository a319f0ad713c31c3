#pragma once

#include <optional>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

/// Says whether lines can be anywhere in a Grid. A slice of a flat grid is the whole grid.
bool fills_its_grid(const VectorField& field);

/// A grid that is just this box, for seeds to fill.
Grid one_cell(const Box& box);

/// Gives the part of the field's bounds that is inside `bounds`, or all of them if no part is.
Box bounds_within(const VectorField& field, const std::optional<Box>& bounds);

/// Gives the field's grid, or else a grid of its bounds, which is flat where two coordinates do for
/// a seed.
Grid seeding_grid(const VectorField& field);

/// A point, and the speed near it.
struct SpeedSample {
  Point place{};
  double speed = 0;
};

/// Draws up to `count` points that show the flow of a mesh, in unmasked cells that are somewhere
/// faster than `min_speed`. A cell's chance goes with the root of its size, so that both fine and
/// coarse parts get lines.
std::vector<SpeedSample> samples_in_cells(const VectorField& field, std::size_t count,
                                          const std::optional<Box>& bounds, double min_speed);

/// As random_seeds for a slice of a volume, within the bounds. It gives none if the slice misses
/// them.
std::vector<Point> seeds_in_slice(const VectorField& field, std::size_t count,
                                  const std::optional<Box>& bounds, std::uint64_t random_seed);

}  // namespace clabi::detail
