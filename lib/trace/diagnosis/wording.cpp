#include "trace/diagnosis/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace clabi::detail {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_bounds(const Box& box) {
  std::vector<std::string> ranges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis];
    const double high = box.max[axis];
    // Enough digits to tell the ends apart, but not the noise of a float.
    const double ratio = std::max(std::abs(low), std::abs(high)) / (high - low);
    const double digits = std::isfinite(ratio) ? 6 + std::log10(std::max(ratio, 1.0)) : 9;
    ranges.push_back(fmt::format("{0} {1:.{3}g} to {2:.{3}g}", "xyz"[axis], low, high,
                                 std::min(static_cast<int>(digits), 17)));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

}  // namespace clabi::detail
