#pragma once

#include <algorithm>
#include <span>

#include "clabi/field/streamlines.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi::detail {

/// Measures lengths in the grid's average cell.
class CellRuler {
 public:
  explicit CellRuler(const VectorField& field);

  /// The average cell's longest side, in the world's units.
  double longest_side() const { return longest_side_; }
  /// A line of fewer cells than this shows nothing of the flow.
  double short_length() const { return std::min(2.0, diagonal_ / 10); }

  /// Says whether a line is below this `part` of the short length.
  bool is_short(std::span<const LocalPoint> line, const Transform& to_world, double part) const;

 private:
  Transform to_cells_{.linear = {}};
  double longest_side_ = 0;
  double diagonal_ = 0;
};

}  // namespace clabi::detail
