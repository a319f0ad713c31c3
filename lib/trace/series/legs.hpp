#pragma once

#include <algorithm>
#include <optional>

#include "trace/series/timetable.hpp"

namespace clabi::detail {

/// The time between two snapshots, in the direction of travel. Its durations are in the vectors'
/// unit of time, and count from the snapshot that lines come from.
struct Leg {
  /// Gives the duration up to a time of the series, which is 0 for any earlier one.
  double clock_at(double time) const { return std::max((time - from_time) * rate, 0.0); }
  /// Says whether lines that are released at this time have started by the leg's end.
  bool reaches(double time) const { return is_last || clock_at(time) < span; }

  std::size_t from = 0;
  std::size_t to = 0;
  /// The next leg heads for this snapshot, unless this is the last.
  std::size_t next = 0;
  bool is_last = false;
  double from_time = 0;
  /// This is the duration for one unit of the series' times, and is negative going backward.
  double rate = 1;
  double span = 0;
  /// Lines stop here, which is short of the span only in the last leg.
  double end = 0;
};

/// Gives a leg of a series by its number in the direction of travel. The one before it must not
/// be the last.
Leg leg_of(const Timetable& table, bool is_backward, std::size_t number);

}  // namespace clabi::detail
