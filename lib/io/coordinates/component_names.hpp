#pragma once

// Which way components point, going by names such as Br, v_theta, vz and VX1.

#include <algorithm>
#include <string>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// The part of a name in which the components of one vector differ.
enum class Mark { r, theta, north, phi, east, up, x, y, z, one, two, three };

struct ComponentMarks {
  bool has(Mark mark) const { return std::ranges::count(all, mark) > 0; }
  bool has_angle() const { return has(Mark::theta) || has(Mark::phi); }
  bool is_polar() const { return has(Mark::r) || has_angle(); }
  bool is_numbered() const { return !all.empty() && all.front() >= Mark::one; }

  /// Has a mark for each component, as stored, or none if the names do not tell.
  std::vector<Mark> all;
  /// The names speak of x and y, or of Cartesian components.
  bool is_cartesian = false;
};

ComponentMarks marks_in(const std::vector<std::string>& names);
/// Reads the names of the `chosen` arrays, or the labels of one array's components.
ComponentMarks component_marks(const FieldSource& source, const std::vector<std::size_t>& chosen);

struct PolarSet {
  /// They come in the order r, theta, phi, z.
  std::vector<std::size_t> arrays;
  /// The name without its mark.
  std::string name;
  /// It has a radial component and an angle that is spelled out, so it is no chance set.
  bool is_spelled_out = false;
};

/// Finds the sets of scalars whose names differ only in a polar mark.
std::vector<PolarSet> polar_sets(const std::vector<ArrayInfo>& arrays);

}  // namespace clabi::detail
