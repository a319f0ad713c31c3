#pragma once

#include <cstdint>
#include <span>

#include "clabi/field/streamlines.hpp"

namespace clabi::detail {

/// Finds whether world coordinates as floats keep all but three bits of the lines' points. The
/// answer does not depend on how the points are cut into batches.
class PointPrecision {
 public:
  void add(std::span<const LocalPoint> points, const Transform& to_world);

  /// Counts the points of another piece of the same job as well.
  void add(const PointPrecision& other);

  /// Floats suffice, whatever points follow. Most lines show it within their first few.
  bool is_settled() const { return is_settled_; }
  bool floats_suffice(const Transform& to_world) const;

 private:
  LocalPoint farthest_{};
  std::uint64_t count_ = 0;
  bool is_settled_ = false;
};

}  // namespace clabi::detail
