#pragma once

#include "clabi/trace/options.hpp"
#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// The kernel's parameters in the local frame, with the defaults filled in.
GenerationParameters lower(const TraceOptions& options, const LocalFrame& frame,
                           const Periods& periods);
/// The same for parameters in world units.
GenerationParameters lower(GenerationParameters parameters, const LocalFrame& frame);

}  // namespace clabi::detail
