#pragma once

#include <optional>
#include <vector>

#include "streamlines/console.hpp"
#include "streamlines/flags/arguments.hpp"

namespace clabi::tools {

struct Seeding {
  std::vector<Point> seeds;
  /// With this, the seeds only start a filling with evenly spaced lines, and there may be none.
  std::optional<double> spacing;
};

/// What the flags ask for, or else a choice that suits the output, of which `console` is told.
Seeding choose_seeding(const Arguments& a, const VectorField& field, Console& console);

/// Opens --picture, whose axes span the part of the field that is inside --bounds.
std::unique_ptr<LineSink> open_picture(const Arguments& a, const VectorField& field);

}  // namespace clabi::tools
