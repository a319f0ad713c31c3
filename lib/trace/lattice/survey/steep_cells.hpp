#pragma once

#include <functional>

#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// Says whether some cell has a face on which the flow is far slower than on the opposite one, as
/// beside a wall. A step that crosses cells could pass such a face unseen. This reads the vectors
/// through, and calls `between`, which may throw, now and then.
bool has_steep_cells(const LocalFrame& frame, const std::function<void()>& between);

}  // namespace clabi::detail
