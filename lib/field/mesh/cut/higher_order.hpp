#pragma once

#include "field/mesh/cutting.hpp"

namespace clabi::detail {

/// Cuts a quadratic or a Lagrange cell into linear cells that use all of its nodes.
void cut_higher_order_cell(const SourceCell& cell, CutSink& sink);

}  // namespace clabi::detail
