#pragma once

#include <span>

#include "clabi/trace/tracer.hpp"

namespace clabi {

/// Fills the tracer's field with lines about `spacing` cells apart. On a mesh or a slanting slice,
/// those are cells of the mean size. Messages call that option "evenly_spaced", since "spacing" is
/// the grid's.
///
/// Lines start from `first_seeds` in their order, or else from the middle, and then from seeds that
/// lie `spacing` from all earlier lines. A line ends as Reason::too_close at half that from another
/// line or from its own earlier turns. Closed orbits go round once, and there is no limit on length
/// unless `options` has one. Every line in the result has more than two points, or had before
/// `ends_only` dropped them.
Streamlines trace_evenly(Tracer& tracer, double spacing, std::span<const Point> first_seeds = {},
                         const TraceOptions& options = {});

}  // namespace clabi
