#pragma once

#include "field/mesh/cutting.hpp"

namespace clabi::detail {

/// Joins the pieces of a polyhedron's faces, which may go either way round, to an apex that sees
/// them all from inside. If no such point is found, pieces overlap and the cell counts as tangled.
void cut_polyhedron(const SourceCell& cell, CutSink& sink);

}  // namespace clabi::detail
