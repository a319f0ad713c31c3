#pragma once

// Why the lines may not be what the user hoped for.

#include <string>
#include <vector>

#include "clabi/io/read.hpp"
#include "streamlines/report.hpp"
#include "streamlines/seeding.hpp"

namespace clabi::tools {

struct Run {
  const VectorField& field;
  const Seeding& seeding;
  const TraceOptions& options;
  const Tally& tally;
};

std::vector<std::string> warnings_about(const Run& run);

/// The range of the field's finite speeds. It reads every vector.
ArraySummary summarize_vectors(const VectorField& field);

}  // namespace clabi::tools
