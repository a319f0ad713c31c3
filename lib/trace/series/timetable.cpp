#include "trace/series/timetable.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/validate.hpp"

namespace clabi::detail {
namespace {

/// The times that a series covers.
struct TimeRange {
  explicit TimeRange(const SeriesData& series) {
    if (series.is_steady()) return;
    const std::vector<double>& times = series.axis().times;
    first = times.front();
    if (series.is_live()) return;
    last = times.back();
    // A file may hold its times as floats, but a snapshot must not pass for its neighbour.
    slack = std::min(0x1p-22 * std::max(-first, last),
                     1e-3 * (last - first) / static_cast<double>(times.size()));
  }

  /// `name` is an Option or a Message.
  template <class Name>
  void require(double time, const Name& name) const {
    if (std::isfinite(time) && time >= first - slack && time <= last + slack) return;
    throw InputError(failure("time_outside", "{} is {}, but the series runs from {} to {}", name,
                             time, first, last));
  }

  double first = -HUGE_VAL;
  double last = HUGE_VAL;
  double slack = 0;
};

void refuse_both(bool are_given, const char* one, const char* other) {
  if (!are_given) return;
  throw InputError(failure("invalid_option", "{} and {} do not go together; leave one out",
                           Option{one}, Option{other}));
}

void refuse_contradictions(const TraceOptions& options) {
  const bool has_own_times = !options.release_times.empty();
  refuse_both(has_own_times && options.start_time, "release_times", "start_time");
  refuse_both(has_own_times && options.release_every, "release_times", "release_every");
  refuse_both(has_own_times && options.streaklines, "release_times", "streaklines");
  refuse_both(options.streaklines && options.record_every, "streaklines", "record_every");
  refuse_both(options.streaklines && options.ends_only, "streaklines", "ends_only");
  if (!options.stop_at_loops) return;
  throw InputError(failure("invalid_option",
                           "{} is for streamlines, since a pathline may cross itself and go on",
                           Option{"stop_at_loops"}));
}

double sign_of(const TraceOptions& options) {
  return direction_in_time(options) == Direction::backward ? -1 : 1;
}

double start_of(const TraceOptions& options, const SeriesData& series) {
  const std::vector<double>& times = series.axis().times;
  const double start = options.start_time.value_or(sign_of(options) < 0 ? times.back() : times[0]);
  const TimeRange range(series);
  range.require(start, Option{"start_time"});
  return std::clamp(start, range.first, range.last);
}

/// Gives the time at which lines end that start together, or that of the last release.
double end_of(const TraceOptions& options, const SeriesData& series) {
  const TimeRange range(series);
  const double sign = sign_of(options);
  const double after_duration =
      start_of(options, series) + sign * options.max_time.value_or(HUGE_VAL) / series.axis().scale;
  double end = options.end_time.value_or(after_duration);
  if (!options.release_every || options.streaklines)
    end = sign * std::min(sign * end, sign * after_duration);
  end = std::clamp(end, range.first, range.last);
  if (std::isfinite(end)) return end;
  throw InputError(failure("invalid_option", "{} does not say when to stop; give {} or {}",
                           series.is_live() ? "a running simulation" : "a single snapshot",
                           Option{"max_time"}, Option{"end_time"}));
}

/// Gives the times from `start` on that lie before `end`, or `start` alone.
std::vector<double> times_between(double start, double end, double interval, std::size_t seeds) {
  const double count = std::max(1.0, std::ceil(std::abs(end - start) / interval - 1e-4));
  if (count * static_cast<double>(std::max<std::size_t>(seeds, 1)) > 1e8) {
    throw InputError(failure("invalid_option",
                             "{} makes {:g} releases, and at most 1e8 particles can be released; "
                             "choose a longer time between them",
                             Option{"release_every"}, count));
  }
  std::vector<double> times(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] = start + std::copysign(interval, end - start) * static_cast<double>(i);
  return times;
}

std::vector<double> streak_times(const TraceOptions& options, const SeriesData& series) {
  const double start = start_of(options, series);
  const double end = end_of(options, series);
  if (start == end) return {end};
  const double interval = options.release_every ? *options.release_every / series.axis().scale
                                                : std::abs(end - start) / 200;
  std::vector<double> times = times_between(start, end, interval, 1);
  times.push_back(end);
  std::ranges::reverse(times);
  return times;
}

void check_end_time(const TraceOptions& options, double start) {
  if (!options.end_time) return;
  const double sign = sign_of(options);
  const auto is_before_end = [&](double time) { return sign * time <= sign * *options.end_time; };
  const auto& own = options.release_times;
  if (own.empty() ? is_before_end(start) : std::ranges::all_of(own, is_before_end)) return;
  throw InputError(failure(
      "time_outside", "{} is {}, which lines that run {} from {} never reach; change it or {}",
      Option{"end_time"}, *options.end_time, sign < 0 ? "backward" : "forward",
      own.empty() ? start : *std::ranges::find_if_not(own, is_before_end), Option{"direction"}));
}

void warn_of_short_series(const TraceOptions& options, const Timetable& table) {
  const TimeRange range(*table.series);
  const Direction direction = direction_in_time(options);
  const auto falls_short = [&](double beyond) {
    return std::isfinite(beyond) && beyond > range.slack;
  };
  if ((direction == Direction::backward || !falls_short(table.latest - range.last)) &&
      (direction == Direction::forward || !falls_short(range.first - table.earliest))) {
    return;
  }
  tell(options,
       warning("series_ends", "the series runs only from {} to {}, so lines end there, before {}",
               range.first, range.last, Option{options.end_time ? "end_time" : "max_time"}));
}

}  // namespace

Direction direction_in_time(const TraceOptions& options) {
  const bool is_midway = options.start_time || !options.release_times.empty();
  const bool has_one_way = options.end_time || options.release_every || options.streaklines;
  return options.direction == Direction::both && (!is_midway || has_one_way) ? Direction::forward
                                                                             : options.direction;
}

Timetable make_timetable(const TraceOptions& options, std::shared_ptr<const SeriesData> series) {
  refuse_contradictions(options);
  if (series->is_live() && direction_in_time(options) != Direction::forward) {
    throw InputError(failure("invalid_option", "a running simulation can be traced only with {}",
                             Option{"direction", "forward"}));
  }
  Timetable table{.series = std::move(series),
                  .record_every = options.record_every.value_or(0),
                  .time_step = options.time_step.value_or(0)};
  const SeriesData& data = *table.series;
  table.start = start_of(options, data);
  const TimeRange range(data);
  const std::vector<double>& own = options.release_times;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!(own[i] > range.first && own[i] < range.last))
      range.require(own[i], phrase("the time of seed {}", i));
  }
  check_end_time(options, table.start);

  const double duration = options.max_time.value_or(HUGE_VAL);
  const double reach = duration / data.axis().scale;
  if (own.empty()) {
    table.earliest = table.start - reach;
    table.latest = table.start + reach;
  } else {
    table.own_duration = duration;
    if (data.is_steady()) {
      table.start = sign_of(options) < 0 ? std::ranges::max(own) : std::ranges::min(own);
      table.earliest = std::ranges::min(own) - reach;
      table.latest = std::ranges::max(own) + reach;
    }
  }
  if (options.end_time && sign_of(options) > 0)
    table.latest = std::min(table.latest, *options.end_time);
  if (options.end_time && sign_of(options) < 0)
    table.earliest = std::max(table.earliest, *options.end_time);
  // A single snapshot has no end of its own, which this refuses.
  if (data.is_steady()) end_of(options, data);
  if (options.streaklines) table.streak_times = streak_times(options, data);
  warn_of_short_series(options, table);
  return table;
}

void refuse_series_options(const TraceOptions& options) {
  const char* given = options.start_time               ? "start_time"
                      : options.end_time               ? "end_time"
                      : !options.release_times.empty() ? "release_times"
                      : options.release_every          ? "release_every"
                      : options.record_every           ? "record_every"
                      : options.streaklines            ? "streaklines"
                                                       : nullptr;
  if (given == nullptr) return;
  throw InputError(failure("invalid_option",
                           "{} is for a flow that changes, but this is one field; trace a series",
                           Option{given}));
}

void require_time_in(const SeriesData& series, double time, const Option& option) {
  TimeRange(series).require(time, option);
}

double start_time_of(const TraceOptions& options, const VectorField& field) {
  const auto& series = FieldAccess::series(field);
  return series ? start_of(options, *series) : 0;
}

double duration_of(const TraceOptions& options, const VectorField& field) {
  const auto& series = FieldAccess::series(field);
  if (!series) return options.max_time.value_or(0);
  return std::abs(end_of(options, *series) - start_of(options, *series)) * series->axis().scale;
}

std::optional<Releases> repeat_releases(std::span<const Point> seeds, const TraceOptions& options,
                                        const VectorField& field) {
  const auto& series = FieldAccess::series(field);
  if (!series || !options.release_every || options.streaklines) return std::nullopt;
  validate(options);
  refuse_contradictions(options);
  const double start = start_of(options, *series);
  check_end_time(options, start);
  const double end = end_of(options, *series);
  Releases releases{{}, options};
  TraceOptions& each = releases.options;
  each.direction = direction_in_time(options);
  each.start_time = each.release_every = std::nullopt;
  if (!options.end_time && options.max_time) {
    each.end_time = start + sign_of(options) * *options.max_time / series->axis().scale;
    each.max_time = std::nullopt;
  }
  for (const double time :
       times_between(start, end, *options.release_every / series->axis().scale, seeds.size())) {
    releases.seeds.insert(releases.seeds.end(), seeds.begin(), seeds.end());
    each.release_times.resize(releases.seeds.size(), time);
  }
  return releases;
}

}  // namespace clabi::detail
