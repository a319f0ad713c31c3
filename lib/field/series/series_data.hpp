#pragma once

// What stands behind a FieldSeries.

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "clabi/field/field_series.hpp"

namespace clabi::detail {

/// The times of a series, and what they mean.
struct TimeAxis {
  std::vector<double> times;
  /// As a file spells them, such as "hours since 2020-01-01" and "noleap".
  std::string unit{};
  std::string calendar{};
  /// One unit of the times lasts this long in the vectors' unit of time.
  double scale = 1;
};

struct SnapshotSource {
  std::function<VectorField(std::size_t)> load;
  /// Gives what errors call a snapshot besides its number, such as its file.
  std::function<std::string(std::size_t)> name{};
  /// For a series that is still being made, this waits for a snapshot and gives its time, or
  /// nothing at the end. Such a series can be read only once, and only forward.
  std::function<std::optional<double>(std::size_t)> await{};
};

class SeriesData {
 public:
  /// Checks the times, and loads the first snapshot.
  SeriesData(TimeAxis axis, SnapshotSource source);

  const TimeAxis& axis() const { return axis_; }
  bool is_live() const { return source_.await != nullptr; }
  /// A series of one snapshot holds at all times.
  bool is_steady() const { return !is_live() && axis_.times.size() == 1; }
  /// Gives nothing past the end.
  std::optional<double> time(std::size_t index) const;
  /// Any thread may call this. As FieldSeries::snapshot.
  VectorField snapshot(std::size_t index) const;
  /// Such as "snapshot 3 (flow_3.vti)".
  std::string name_of(std::size_t index) const;
  SnapshotSource sliced(const Plane& plane) const;

 private:
  VectorField load(std::size_t index) const;

  TimeAxis axis_;
  SnapshotSource source_;
  mutable std::mutex mutex_;
  std::optional<VectorField> first_;
};

const TimeAxis& time_axis_of(const FieldSeries& series);

/// Throws InputError unless the time of snapshot `index` is finite and comes after `before`.
void check_snapshot_time(std::size_t index, double time, double before);

/// Gives the same field with its values and arrays in memory of its own.
VectorField with_own_values(const VectorField& field);
/// Gives a field with this one's geometry, units and times, which holds none of its values.
VectorField still_like(const VectorField& field);

}  // namespace clabi::detail
