#pragma once

// When pathlines start and end. Times are in the unit of the series' axis, and durations in the
// vectors' unit of time.

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clabi/trace/options.hpp"
#include "field/series/series_data.hpp"

namespace clabi::detail {

struct Timetable {
  std::shared_ptr<const SeriesData> series;
  /// The seeds that have no time of their own start at this one.
  double start = 0;
  /// All lines end at these times, backward and forward, unless the series ends before.
  double earliest = -HUGE_VAL;
  double latest = HUGE_VAL;
  /// If lines start at different times, each ends this long after its own.
  double own_duration = HUGE_VAL;
  /// These are 0 if they are not given.
  double record_every = 0;
  double time_step = 0;
  /// Each seed of a streakline releases a particle at each of these times, the newest first.
  std::vector<double> streak_times{};
};

/// Lines run both ways only from a time that is given.
Direction direction_in_time(const TraceOptions& options);

/// Throws InputError, which names the option, unless the series has this time.
void require_time_in(const SeriesData& series, double time, const Option& option);

/// Gives the time at which seeds start that have none of their own, or 0 for a steady field.
double start_time_of(const TraceOptions& options, const VectorField& field);

/// Throws InputError for times that the series lacks, and warns if it ends too soon.
Timetable make_timetable(const TraceOptions& options, std::shared_ptr<const SeriesData> series);

/// Throws InputError for any option that only a series can have.
void refuse_series_options(const TraceOptions& options);

/// Says how long the lines of a field run that start together and meet no other end.
double duration_of(const TraceOptions& options, const VectorField& field);

/// The seeds of all releases, and options that give each its time.
struct Releases {
  std::vector<Point> seeds;
  TraceOptions options;
};

/// Gives nothing unless pathlines are to be released again and again.
std::optional<Releases> repeat_releases(std::span<const Point> seeds, const TraceOptions& options,
                                        const VectorField& field);

}  // namespace clabi::detail
