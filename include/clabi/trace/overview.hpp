#pragma once

#include "clabi/trace/tracer.hpp"

namespace clabi {

/// Traces lines that show the tracer's field, for when you have no seeds. They are those of
/// `clabi-streamlines FILE --picture`, and a note says what was chosen.
///
/// A plane or a surface gets evenly spaced lines. A volume gets 100 seeds that favour fast flow,
/// and its lines end before they tangle, unless `options` say where lines end.
Streamlines trace_overview(Tracer& tracer, const TraceOptions& options = {});

}  // namespace clabi
