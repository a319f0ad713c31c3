#pragma once

#include <array>
#include <cstddef>

#include "clabi/field/ftle_field.hpp"
#include "clabi/trace/tracer.hpp"

namespace clabi {

/// Computes finite-time Lyapunov exponents at the points of lattice_seeds(field, counts). The
/// particles run forward unless the direction is backward, for `max_time` or else through the rest
/// of a series.
FtleField trace_ftle(Tracer& tracer, const std::array<std::size_t, 3>& counts,
                     const TraceOptions& options = {});

}  // namespace clabi
