#include "field/floats.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <mutex>

#include "support/parallel.hpp"

namespace clabi::detail {

FloatSurvey survey_floats(std::span<const float> numbers) {
  // As integers the magnitudes keep their order, and the compiler uses vector instructions.
  constexpr std::int32_t infinite = 0x7f800000;
  std::int32_t largest = 0;
  std::int32_t invalid = 0;
  for (const float number : numbers) {
    std::int32_t size = 0;
    std::memcpy(&size, &number, sizeof size);
    size &= 0x7fffffff;
    const std::int32_t is_invalid = size >= infinite ? -1 : 0;
    invalid |= is_invalid;
    largest = std::max(largest, size & ~is_invalid);
  }
  FloatSurvey survey{.has_invalid = invalid != 0};
  std::memcpy(&survey.largest, &largest, sizeof largest);
  return survey;
}

FloatSurvey survey_many_floats(std::span<const float> numbers) {
  FloatSurvey all;
  std::mutex mutex;
  parallel_for(numbers.size(), std::size_t{1} << 21U, [&](std::size_t begin, std::size_t end) {
    const FloatSurvey part = survey_floats(numbers.subspan(begin, end - begin));
    const std::lock_guard lock(mutex);
    all.add(part);
  });
  return all;
}

double largest_finite(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) {
    const double size = std::abs(number);
    if (size > largest && size <= std::numeric_limits<double>::max()) largest = size;
  }
  return largest;
}

double unit_for(double largest) {
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  return std::abs(exponent) < 60 ? 1 : std::ldexp(1.0, std::max(exponent, -1000));
}

}  // namespace clabi::detail
