#pragma once

#include <optional>
#include <vector>

#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"
#include "trace/overview.hpp"
#include "trace/series/ftle.hpp"

namespace clabi::tools {

struct Seeding {
  std::vector<Point> seeds;
  /// With this, the seeds only start a filling with evenly spaced lines, and there may be none.
  std::optional<double> spacing;
  /// With this, the seeds are the points of its lattice.
  std::shared_ptr<detail::FtleJob> ftle{};
  /// With this, the seeds are the default ones of a picture, whose lines depend on each other.
  std::optional<detail::DefaultSeeds> overview{};
};

/// What the flags ask for, or else a choice that suits the output, of which `console` is told.
/// It completes `a.tracing` with the times that depend on the field or the seeds.
Seeding choose_seeding(Arguments& a, const VectorField& field, Console& console);

}  // namespace clabi::tools
