#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clabi/field/vector_field.hpp"

namespace clabi {

/// A flow that changes, given as snapshots on one grid or mesh and interpolated linearly in time. A
/// single snapshot is a steady flow. Copies share the snapshots.
class FieldSeries {
 public:
  /// The times must rise, and may be uneven.
  FieldSeries(std::vector<double> times, std::vector<VectorField> snapshots);
  /// Loads snapshots on demand. `load(i)` returns snapshot i, and is called for the first one now
  /// and for the others whenever a trace needs them. It runs on other threads, one call at a time.
  /// If it returns a view, that is copied before the next call, so it may reuse one buffer.
  FieldSeries(std::vector<double> times, std::function<VectorField(std::size_t)> load);

  std::size_t size() const { return times().size(); }
  /// The snapshots' times. They are in the vectors' unit of time, unless a file gives them a unit.
  std::span<const double> times() const;
  /// Returns one snapshot. Throws InputError if it is damaged, or has other cells than the first.
  VectorField snapshot(std::size_t index) const;
  /// Applies VectorField::slice to each snapshot.
  FieldSeries slice(const Plane& plane) const;

 private:
  friend struct detail::FieldAccess;
  explicit FieldSeries(VectorField first) : first_(std::move(first)) {}
  /// The first snapshot knows the series.
  VectorField first_;
};

}  // namespace clabi
