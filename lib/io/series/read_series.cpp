#include "io/series/read_series.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/selection.hpp"
#include "io/fields/udunits.hpp"
#include "io/series/time_units.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {
namespace {

struct ListedSnapshot {
  Paths paths;
  /// If the files have several snapshots, this one is at `index` along `dimension`.
  std::string dimension{};
  std::size_t index = 0;
  double time = NAN;
};

struct SnapshotList {
  bool has_times() const {
    const auto is_unknown = [](const ListedSnapshot& each) { return std::isnan(each.time); };
    // Some writers give every file the time 0.
    return std::ranges::none_of(all, is_unknown) &&
           (all.size() == 1 || all[0].time != all.back().time);
  }

  std::vector<ListedSnapshot> all;
  std::string unit;
  std::string calendar;
  std::vector<Message> doubts;
};

ReadOptions quiet_options(ReadOptions options) {
  options.on_note = options.on_warning = nullptr;
  options.on_message = nullptr;
  return options;
}

ReadOptions options_for(const ListedSnapshot& snapshot, ReadOptions options) {
  options.series = false;
  options.times.reset();
  if (!snapshot.dimension.empty()) options.select[snapshot.dimension] = snapshot.index;
  return options;
}

void add_snapshots(SnapshotList& list, const Paths& paths, const SourceTimes& times) {
  if (list.all.empty()) std::tie(list.unit, list.calendar) = std::tie(times.unit, times.calendar);
  for (std::size_t i = 0; i < times.count; ++i) {
    std::optional<double> time = times.values.size() == times.count ? times.values[i] : NAN;
    if (times.unit != list.unit && !std::isnan(*time)) {
      time = is_standard_calendar(list.calendar) ? convert_time(*time, times.unit, list.unit)
                                                 : std::nullopt;
    }
    if (!time) {
      throw InputError(failure("invalid_times",
                               "{} has its times in {}, which cannot be converted to the first "
                               "file's {}; give the times with {}",
                               paths[0].string(), quote(times.unit), quote(list.unit),
                               Option{"times"}));
    }
    list.all.push_back({paths, times.dimension, i, *time});
  }
}

/// It stops once it has more than `enough` snapshots.
SnapshotList list_snapshots(const Paths& paths, const std::optional<SnapshotFiles>& files,
                            const ReadOptions& options, const PartsReader& reader,
                            std::size_t enough = SIZE_MAX) {
  SnapshotList list;
  const ReadOptions quiet = quiet_options(options);
  if (!files) {
    add_snapshots(list, paths, reader.times(paths, quiet));
    return list;
  }
  list.doubts = files->doubts;
  for (std::size_t i = 0; i < files->paths.size() && list.all.size() <= enough; ++i) {
    const Paths one{files->paths[i]};
    if (!files->times.empty()) {
      list.all.push_back({.paths = one, .time = files->times[i]});
    } else if (i > 0 && list.all.size() == i && (options.times || std::isnan(list.all[0].time))) {
      // Opening a file can take as long as reading it, and these would add nothing.
      list.all.push_back({one});
    } else {
      add_snapshots(list, one, reader.times(one, quiet));
    }
  }
  return list;
}

/// A run that restarts writes some times again, and the later snapshot stands.
void order_by_time(SnapshotList& list, const ReadOptions& options) {
  std::vector<ListedSnapshot>& all = list.all;
  std::ranges::stable_sort(all, {}, &ListedSnapshot::time);
  std::ranges::reverse(all);
  const std::size_t count = all.size();
  const auto same_time = [](const auto& a, const auto& b) { return a.time == b.time; };
  all.erase(std::unique(all.begin(), all.end(), same_time), all.end());
  std::ranges::reverse(all);
  if (all.size() == count) return;
  tell(options, warning("snapshot_repeated",
                        "{} of {} snapshots are passed over, since later ones have their times",
                        count - all.size(), count));
}

void settle_times(SnapshotList& list, const ReadOptions& options) {
  if (!options.times && list.has_times()) return order_by_time(list, options);
  const auto [first, step] = options.times.value_or(std::array{0.0, 1.0});
  if (!std::isfinite(first) || !std::isfinite(step) || step <= 0) {
    throw InputError(failure("invalid_option",
                             "{} is {}, {}; it takes a first time and a step above 0",
                             Option{"times"}, first, step));
  }
  if (!options.times && list.all.size() > 1) {
    tell(options, warning("times_guessed",
                          "the snapshots do not each have a time, so they are taken to be at 0, 1, "
                          "2 and so on; {} gives the first time and the step",
                          Option{"times", "T0,DT"}));
  }
  for (const Message& doubt : list.doubts) tell(options, doubt);
  list.unit = list.calendar = "";
  for (std::size_t i = 0; i < list.all.size(); ++i)
    list.all[i].time = first + step * static_cast<double>(i);
}

double time_scale_of(const std::string& unit, const VectorField& first,
                     const ReadOptions& options) {
  if (unit.empty() || unit == "1") return 1;
  const std::optional<double> seconds = seconds_in(unit);
  const std::optional<double> in_vectors = FieldAccess::data(first).seconds;
  if (!seconds) {
    tell(options, warning("time_unit_unknown",
                          "the times are in {}, which {}, so they are taken to be in the vectors' "
                          "unit of time; {} gives others",
                          quote(unit),
                          converts_units() ? "is no known unit of time"
                                           : "clabi cannot convert without UDUNITS-2",
                          Option{"times"}));
    return 1;
  }
  if (!in_vectors && *seconds != 1) {
    tell(options, warning("time_unit_guessed",
                          "the times are in {}, but the vectors have no unit of speed, so they are "
                          "taken to be per second; {} corrects that",
                          quote(unit), Option{"vector_scale"}));
  }
  return *seconds / in_vectors.value_or(1);
}

/// Files that hold the same vectors at the same points can only be snapshots.
bool are_snapshots(const Paths& paths, const ReadOptions& options, const PartsReader& reader) {
  if (options.series || paths.size() < 2) return options.series;
  try {
    reader.times({paths[0], paths[1]}, quiet_options(options));
  } catch (const InputError& error) {
    return error.message().code == "parts_disagree";
  }
  return false;
}

void refuse_selected_time(const SnapshotList& list, const ReadOptions& options) {
  for (const auto& [name, index] : options.select) {
    if (lower_case(name) != lower_case(list.all[0].dimension) && lower_case(name) != "time")
      continue;
    throw InputError(failure("invalid_option",
                             "pathlines need all the times; leave out {}, and say where they start "
                             "with {}",
                             Option{"select", std::to_string(index), name}, Option{"start_time"}));
  }
}

ReadOptions without_selected_time(ReadOptions options) {
  std::erase_if(options.select,
                [](const auto& entry) { return lower_case(entry.first) == "time"; });
  return options;
}

}  // namespace

ChosenSnapshot choose_snapshot(const Paths& paths, const ReadOptions& options,
                               const PartsReader& reader) {
  const std::optional<SnapshotFiles> files = snapshot_files(paths, options);
  if (!files) return {paths, options_for({}, options)};
  const std::optional<std::size_t> index = selected_index(options, "time", SIZE_MAX);
  const ReadOptions rest = without_selected_time(options);
  const SnapshotList list = list_snapshots(paths, files, rest, reader, index.value_or(0));
  selected_index(options, "time", list.all.size());
  if (!index && files->paths.size() > 1)
    tell(options, first_of_several("time", files->paths.size() * list.all.size()));
  const ListedSnapshot& chosen = list.all[index.value_or(0)];
  return {chosen.paths, options_for(chosen, rest)};
}

void add_times(FileSummary& summary, const Paths& paths, const ReadOptions& options,
               const PartsReader& reader) {
  const ReadOptions quiet = without_selected_time(quiet_options(options));
  const std::optional<SnapshotFiles> files = snapshot_files(paths, quiet);
  if (!files && summary.dimensions.empty()) return;
  SnapshotList list = list_snapshots(paths, files, quiet, reader);
  if (files) summary.dimensions["time"] = list.all.size();
  if (!options.times && !list.has_times()) return;
  settle_times(list, quiet);
  for (const ListedSnapshot& snapshot : list.all) summary.times.push_back(snapshot.time);
  summary.time_unit = list.unit;
}

FieldSeries read_series(const Paths& paths, const ReadOptions& given, const PartsReader& reader) {
  ReadOptions options = without_selected_time(given);
  options.series = are_snapshots(paths, options, reader);
  // A snapshot cannot stay in its file.
  options.memory_limit = SIZE_MAX;
  SnapshotList list = list_snapshots(paths, snapshot_files(paths, options), options, reader);
  refuse_selected_time(list, given);
  settle_times(list, options);
  const VectorField first = reader.field(list.all[0].paths, options_for(list.all[0], options));
  TimeAxis axis{{}, list.unit, list.calendar, time_scale_of(list.unit, first, options)};
  for (const ListedSnapshot& snapshot : list.all) axis.times.push_back(snapshot.time);

  const auto all = std::make_shared<const std::vector<ListedSnapshot>>(std::move(list.all));
  SnapshotSource source;
  source.load = [all, first, reader, quiet = quiet_options(options)](std::size_t index) {
    const ListedSnapshot& snapshot = (*all)[index];
    ReadOptions later = options_for(snapshot, quiet);
    later.series = snapshot.paths.size() == 1 && snapshot.index > 0;
    return index == 0 ? first : reader.field(snapshot.paths, later);
  };
  source.name = [all](std::size_t index) { return fmt::format("time {}", (*all)[index].time); };
  return FieldAccess::make(std::make_shared<SeriesData>(std::move(axis), std::move(source)));
}

}  // namespace detail

FieldSeries read_series(const std::vector<std::filesystem::path>& paths,
                        const ReadOptions& options) {
  return detail::read_series(paths, options, detail::own_reader());
}

}  // namespace clabi
