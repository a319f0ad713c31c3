#pragma once

#include "field/storage.hpp"

namespace clabi::detail {

/// Adds a streakline to `lines` for each `per_seed` of the particles. It joins the last points of
/// those that lasted to the end, and ends for the reason of the oldest.
void append_streaks(const LineData& particles, std::size_t per_seed, LineData& lines);

}  // namespace clabi::detail
