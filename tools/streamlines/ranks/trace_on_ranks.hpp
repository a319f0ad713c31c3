#pragma once

#include "streamlines/ranks/world.hpp"
#include "streamlines/report.hpp"
#include "streamlines/seeding.hpp"

namespace clabi::tools {

struct RankInput {
  VectorField field;
  Seeding seeding;
  Seconds seconds;
};

/// Leaves the field in its file where it can. Rank 0 first refuses a bad path for the output.
RankInput read_input(Arguments& a, const World& world, Console& console);

/// The main job, shared among the ranks: traces, writes and reports.
void trace_on_ranks(const Arguments& a, const RankInput& input, const World& world,
                    Console& console);

}  // namespace clabi::tools
