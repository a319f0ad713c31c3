#include "trace/lattice/periods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "field/storage.hpp"

namespace clabi::detail {
namespace {

struct LayerDifference {
  void add(float a, float b) {
    const double size = std::abs(1.0 * a - b);
    if (std::isfinite(size)) greatest = std::max(greatest, size);
    masks_differ = masks_differ || std::isfinite(a) != std::isfinite(b);
  }

  double greatest = 0;
  bool masks_differ = false;
};

std::vector<float> layer_of(const LocalFrame& frame, std::size_t axis, std::size_t index) {
  Region region{{}, frame.field.shape()};
  region.first[axis] = index;
  region.count[axis] = 1;
  std::vector<float> layer(3 * region.size());
  frame.vectors->read(region, layer);
  return layer;
}

/// A layer that was computed or printed again differs by rounding, and far less than neighbours do.
bool last_repeats_first(const LocalFrame& frame, std::size_t axis) {
  const std::size_t last = frame.axes[axis].samples() - 1;
  const std::vector<float> first = layer_of(frame, axis, 0);
  float largest = survey_floats(first).largest;
  const auto difference_from = [&](std::size_t index) {
    const std::vector<float> other = layer_of(frame, axis, index);
    largest = std::max(largest, survey_floats(other).largest);
    LayerDifference found;
    for (std::size_t i = 0; i < first.size(); ++i) found.add(first[i], other[i]);
    return found;
  };
  const LayerDifference ends = difference_from(last);
  const LayerDifference neighbours = difference_from(1);
  const double rounding = 2e-6 * largest;
  if (ends.masks_differ || ends.greatest > rounding + 1e-3 * neighbours.greatest) return false;
  // Where nothing changes the layers prove nothing, but a period is mostly an even number of cells.
  return neighbours.masks_differ || neighbours.greatest > rounding || last % 2 == 0;
}

}  // namespace

Periods find_periods(const LocalFrame& frame, const std::array<Periodic, 3>& periodic) {
  Periods periods{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (frame.turn.cells > 0 && axis == azimuth_axis(frame.field.coordinates())) {
      periods[axis] = frame.turn;
      continue;
    }
    if (periodic[axis] == Periodic::no || frame.is_flat(axis)) continue;
    const std::size_t samples = frame.axes[axis].samples();
    const bool may_repeat =
        periodic[axis] == Periodic::detect && frame.field.centering() == Centering::points;
    std::optional<bool>& guess = frame.last_layer_repeats[axis];
    if (may_repeat && samples > 1 && !guess) guess = last_repeats_first(frame, axis);
    const bool repeats = samples > 1 && (periodic[axis] == Periodic::repeated ||
                                         FieldAccess::data(frame.field).is_staggered ||
                                         (may_repeat && guess == true));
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
