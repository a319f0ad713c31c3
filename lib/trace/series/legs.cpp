#include "trace/series/legs.hpp"

#include <cmath>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::detail {

Leg leg_of(const Timetable& table, bool is_backward, std::size_t number) {
  const SeriesData& series = *table.series;
  const double horizon = is_backward ? table.earliest : table.latest;
  Leg leg{.rate = is_backward ? -series.axis().scale : series.axis().scale};
  if (series.is_steady()) {
    leg.is_last = true;
    leg.from_time = table.start;
    leg.span = leg.end = leg.clock_at(horizon);
    return leg;
  }
  // Going backward, the index before the first wraps round to one that no series has.
  const std::size_t on = is_backward ? SIZE_MAX : 1;
  leg.from = is_backward ? series.axis().times.size() - 1 - number : number;
  leg.to = leg.from + on;
  leg.next = leg.to + on;
  const std::optional<double> from_time = series.time(leg.from);
  const std::optional<double> to_time = series.time(leg.to);
  if (!from_time || !to_time)
    throw InputError(failure("invalid_times", "pathlines need two snapshots, but only one came"));
  leg.from_time = *from_time;
  leg.span = leg.clock_at(*to_time);
  leg.end = std::min(leg.span, leg.clock_at(horizon));
  // A horizon that misses a snapshot by a rounding error leaves no sliver of a leg.
  leg.is_last = leg.clock_at(horizon) <= leg.span * (1 + 1e-5) || !series.time(leg.next);
  return leg;
}

}  // namespace clabi::detail
