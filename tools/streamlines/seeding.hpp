#pragma once

#include <optional>
#include <vector>

#include "streamlines/arguments.hpp"
#include "streamlines/console.hpp"

namespace clabi::tools {

struct Seeding {
  std::vector<Point> seeds;
  /// With this, the seeds only start a filling with evenly spaced lines, and there may be none.
  std::optional<double> spacing;
};

/// What the flags ask for, or else a choice that suits the output, of which `console` is told.
Seeding choose_seeding(const Arguments& a, const VectorField& field, Console& console);

/// The part of the grid's bounds that is inside --bounds, or all of them if no part is.
Box region_of(const Grid& grid, const TraceOptions& options);

}  // namespace clabi::tools
