#pragma once

#include <optional>
#include <span>

#include "trace/kernels/device_structs.hpp"
#include "trace/lattice/local_frame.hpp"

namespace clabi::detail {

/// Finds the cell and offset of each seed. Seeds off a plane grid are moved onto it.
void place_seeds(const LocalFrame& frame, const Periods& periods, std::span<const Point> seeds,
                 std::span<Place> places);

/// A seed on a face of an invalid cell belongs to a valid cell that shares the face, if any does.
std::optional<Place> on_valid_side(const LocalFrame& frame, const Periods& periods,
                                   const Place& seed);

}  // namespace clabi::detail
