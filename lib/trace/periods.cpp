#include "trace/periods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "field/storage.hpp"

namespace clabi::detail {
namespace {

struct LayerDifference {
  double greatest = 0;
  bool masks_differ = false;
};

/// Between two layers of vectors across an axis.
LayerDifference difference(const LocalFrame& frame, std::size_t axis, std::size_t one,
                           std::size_t other) {
  const std::span<const float> xyz = FieldAccess::data(frame.field).components.values.span();
  std::size_t run = 3;
  for (std::size_t faster = 0; faster < axis; ++faster) run *= frame.axes[faster].samples();
  const std::size_t stride = run * frame.axes[axis].samples();
  LayerDifference found;
  for (std::size_t start = 0; start + stride <= xyz.size(); start += stride) {
    for (std::size_t i = start; i < start + run; ++i) {
      const double a = xyz[i + one * run];
      const double b = xyz[i + other * run];
      if (std::isfinite(a - b)) found.greatest = std::max(found.greatest, std::abs(a - b));
      found.masks_differ = found.masks_differ || std::isfinite(a) != std::isfinite(b);
    }
  }
  return found;
}

/// A layer that was computed or printed again differs by rounding, and far less than neighbours do.
bool last_repeats_first(const LocalFrame& frame, std::size_t axis) {
  const std::size_t last = frame.axes[axis].samples() - 1;
  const double rounding = 2e-6 * FieldAccess::data(frame.field).largest;
  const LayerDifference ends = difference(frame, axis, 0, last);
  const LayerDifference neighbours = difference(frame, axis, 0, 1);
  if (ends.masks_differ || ends.greatest > rounding + 1e-3 * neighbours.greatest) return false;
  // Where nothing changes the layers prove nothing, but a period is mostly an even number of cells.
  return neighbours.masks_differ || neighbours.greatest > rounding || last % 2 == 0;
}

}  // namespace

Periods find_periods(const LocalFrame& frame, const std::array<Periodic, 3>& periodic) {
  Periods periods{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (periodic[axis] == Periodic::no || frame.is_flat(axis)) continue;
    const std::size_t samples = frame.axes[axis].samples();
    const bool may_repeat =
        periodic[axis] == Periodic::detect && frame.field.centering() == Centering::points;
    const bool repeats = samples > 1 && (periodic[axis] == Periodic::repeated ||
                                         (may_repeat && last_repeats_first(frame, axis)));
    periods[axis] = frame.axes[axis].period_of(repeats ? samples - 1 : samples);
  }
  return periods;
}

std::string describe_period(const LocalFrame& frame, std::size_t axis, const Period& period) {
  const Matrix& m = frame.to_world.linear;
  const double length = period.length * std::hypot(m[0][axis], m[1][axis], m[2][axis]);
  const char* form = period.cells < frame.axes[axis].samples()
                         ? "the last layer of vectors repeats the first"
                         : "the first layer of vectors follows the last";
  return fmt::format("{} wraps around with period {:.9g}: {}", "xyz"[axis], length, form);
}

}  // namespace clabi::detail
