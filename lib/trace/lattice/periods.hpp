#pragma once

#include <string>

#include "clabi/trace/options.hpp"
#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// An axis with one point never wraps.
Periods find_periods(const LocalFrame& frame, const std::array<Periodic, 3>& periodic);

/// What a user is told of an axis that wraps.
std::string describe_period(const LocalFrame& frame, std::size_t axis, const Period& period);

}  // namespace clabi::detail
