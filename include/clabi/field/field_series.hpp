#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi {

/// A flow that changes: snapshots on one grid or mesh, between which it is linear in time. A single
/// snapshot holds at all times. Copies share the snapshots.
class FieldSeries {
 public:
  /// The times must rise, and may be uneven.
  FieldSeries(std::vector<double> times, std::vector<VectorField> snapshots);
  /// `load` gives the snapshot with an index: the first one now, and the others whenever a trace
  /// needs them. It is called on other threads, one call at a time. A view that it returns is
  /// copied before the next call, so one buffer can serve for all.
  FieldSeries(std::vector<double> times, std::function<VectorField(std::size_t)> load);

  std::size_t size() const { return times().size(); }
  /// These are in the vectors' unit of time, unless a file gives them a unit of their own.
  std::span<const double> times() const;
  /// Throws InputError, which names the snapshot, if it is damaged or on other cells than the
  /// first.
  VectorField snapshot(std::size_t index) const;
  /// As VectorField::slice, for each snapshot.
  FieldSeries slice(const Plane& plane) const;

 private:
  friend struct detail::FieldAccess;
  explicit FieldSeries(VectorField first) : first_(std::move(first)) {}
  /// The first snapshot knows the series.
  VectorField first_;
};

}  // namespace clabi
