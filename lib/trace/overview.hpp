#pragma once

// The seeds that the tool, C++ and Python all choose when they are given none.

#include <optional>
#include <vector>

#include "clabi/trace/tracer.hpp"

namespace clabi::detail {

enum class SeedPurpose {
  /// A picture of the lines, which are pathlines if the field heads a series.
  picture,
  /// The same, where each line needs a seed and limits that are known before the trace.
  numbered_lines,
  /// A picture of pathlines that start in this field.
  pathlines,
  /// A file of lines, which should sample the whole flow evenly.
  file,
};

struct DefaultSeeds {
  /// Says whether the lines depend on each other, so that trace_defaults must trace them.
  bool are_traced_together() const { return spacing || max_time; }

  std::vector<Point> points{};
  /// With this there are no points, and the lines are evenly spaced.
  std::optional<double> spacing{};
  /// The lines end after this time, or sooner if they would crowd the picture.
  std::optional<double> max_time{};
  /// It says what was chosen.
  Message note{};
};

DefaultSeeds default_seeds(const VectorField& field, const TraceOptions& options,
                           SeedPurpose purpose);

/// Traces them, and tells of the time at which the lines end.
Streamlines trace_defaults(Tracer& tracer, const DefaultSeeds& seeds, TraceOptions options);

}  // namespace clabi::detail
