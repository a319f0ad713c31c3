#pragma once

// The one place that decides what a source's axes and components mean.

#include "io/coordinates/polar.hpp"

namespace clabi::detail {

/// Decides what the axes mean, and brings the components to an order and to units that agree with
/// them. It may replace the source.
Bases settle_coordinates(std::unique_ptr<FieldSource>& source,
                         const std::vector<std::size_t>& chosen, const ReadOptions& options);

/// Does the same for a summary, which needs no vectors. What would be an error is a warning.
Coordinates describe_coordinates(std::unique_ptr<FieldSource>& source, const ReadOptions& options);

/// Gives the field that was loaded from a settled source its coordinates.
VectorField in_settled_coordinates(VectorField field, const Bases& bases);

}  // namespace clabi::detail
