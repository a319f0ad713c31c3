#pragma once

#include "trace/geometry.hpp"

namespace clabi::detail {

/// Gives a period to each index of a curvilinear grid that is to go round, and lacks the cells from
/// its last points back to its first. Throws InputError where `periodic` can mean no such thing.
Periods find_rings(const VectorField& field, const std::array<Periodic, 3>& periodic);

}  // namespace clabi::detail
