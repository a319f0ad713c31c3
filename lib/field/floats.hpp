#pragma once

// What a run of numbers holds, and how it is kept as floats.

#include <algorithm>
#include <span>

namespace clabi::detail {

struct FloatSurvey {
  void add(const FloatSurvey& other) {
    largest = std::max(largest, other.largest);
    has_invalid = has_invalid || other.has_invalid;
  }

  /// The largest finite magnitude.
  float largest = 0;
  /// Some are NaN or infinite.
  bool has_invalid = false;
};

FloatSurvey survey_floats(std::span<const float> numbers);
/// Does the same on several threads.
FloatSurvey survey_many_floats(std::span<const float> numbers);
double largest_finite(std::span<const double> numbers);

/// The power of two that brings doubles up to `largest` well within a float's range.
double unit_for(double largest);

}  // namespace clabi::detail
