#pragma once

#include <span>

#include "trace/device_structs.hpp"
#include "trace/local_frame.hpp"

namespace clabi::detail {

/// Finds the cell and offset of each seed. Seeds off a plane grid are moved onto it.
void place_seeds(const LocalFrame& frame, const Periods& periods, std::span<const Point> seeds,
                 std::span<Place> places);

}  // namespace clabi::detail
