#pragma once

#include "clabi/trace/options.hpp"
#include "trace/geometry.hpp"

namespace clabi::detail {

/// Gives the kernel's parameters in the local frame, with the defaults filled in.
GenerationParameters lower(const TraceOptions& options, const Geometry& geometry,
                           const Periods& periods);
/// Does the same for parameters in world units.
GenerationParameters lower(GenerationParameters parameters, const Geometry& geometry);

}  // namespace clabi::detail
