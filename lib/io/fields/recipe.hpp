#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "field/field_source.hpp"

namespace clabi::detail {

/// How the numbers of a source's arrays become floats. Reading whole and by regions follow the
/// same one, and so give the same bits.
struct Recipe {
  /// Three floats a vector from the `chosen` arrays, times `scale`.
  static Recipe for_vectors(const FieldSource& source, const std::vector<std::size_t>& chosen,
                            double scale);
  static Recipe for_array(const FieldSource& source, std::size_t array);

  /// The last step, once the arrays' numbers are in place.
  void finish(std::span<float> values) const;

  std::vector<std::size_t> arrays;
  Centering centering = Centering::points;
  /// The floats of a value.
  std::size_t width = 1;
  /// For each of them, in the order that they are given, its place in the value.
  std::vector<std::size_t> places{};
  /// The last of the places is given by no array, and is 0.
  bool lacks_last = false;
  bool reverses_z = false;
  double scale = 1;
  /// A number of the file that becomes NaN.
  std::optional<double> fill_value{};
};

}  // namespace clabi::detail
