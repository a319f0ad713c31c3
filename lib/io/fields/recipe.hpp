#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Whether a grid has one point along its axis, or a mesh lies in a plane across x, y or z.
bool is_flat_along(const Support& support, std::size_t axis);

/// Which of x, y and z each of that many components is, unless the file says otherwise. Two
/// components of a plane lie in the plane.
AxisSequence default_component_axes(const Support& support, std::size_t components);

/// How the numbers of a source's arrays become floats. Reading whole and by regions follow the
/// same one, and so give the same bits.
struct Recipe {
  /// Three floats a vector from the `chosen` arrays, times `scale`.
  static Recipe for_vectors(const FieldSource& source, const std::vector<std::size_t>& chosen,
                            double scale);
  static Recipe for_array(const FieldSource& source, std::size_t array);

  /// The last step, once the arrays' numbers are in place.
  void finish(std::span<float> values) const;

  /// The most that any of the file's numbers is multiplied by, in magnitude.
  double greatest_factor() const;

  std::vector<std::size_t> arrays;
  Centering centering = Centering::points;
  /// The floats of a value.
  std::size_t width = 1;
  /// For each of them, in the order that they are given, its place in the value.
  std::vector<std::size_t> places{};
  /// The last of the places is given by no array, and is 0.
  bool lacks_last = false;
  Point axis_factors{1, 1, 1};
  double scale = 1;
  /// A number of the file that becomes NaN.
  std::optional<double> fill_value{};
};

}  // namespace clabi::detail
