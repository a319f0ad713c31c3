#include "trace/seed_places.hpp"

#include <cmath>

#include "field/storage.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

using Cell = std::array<std::int64_t, 3>;

class Placer {
 public:
  Placer(const LocalFrame& frame, const Periods& periods)
      : frame_(frame),
        periods_(periods),
        data_(FieldAccess::data(frame.field)),
        first_{frame.grid.extentMinX, frame.grid.extentMinY, frame.grid.extentMinZ} {}

  Place operator()(const Point& world) const {
    constexpr double far_outside = 1e9;
    Point index = frame_.from_world(world);
    Cell cell{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double& along = index[axis];
      if (frame_.is_rectilinear) along = frame_.axes[axis].index_at(along, periods_[axis]);
      if (data_.grid.shape[axis] == 1) along = static_cast<double>(first_[axis]);
      if (!(std::abs(along) < far_outside)) along = far_outside;
      // This is the floor, without a call.
      cell[axis] = static_cast<std::int64_t>(along);
      cell[axis] -= along < static_cast<double>(cell[axis]) ? 1 : 0;
    }
    if (data_.has_invalid && !is_valid(cell)) cell = valid_side(index, cell);
    const auto offset = [&](std::size_t axis) {
      return static_cast<float>(index[axis] - static_cast<double>(cell[axis]));
    };
    return {static_cast<float>(cell[0]),
            static_cast<float>(cell[1]),
            static_cast<float>(cell[2]),
            offset(0),
            offset(1),
            offset(2)};
  }

 private:
  std::size_t corner_along(std::size_t axis, std::int64_t cell, std::int64_t side) const {
    const auto last = static_cast<std::int64_t>(frame_.axes[axis].samples()) - 1;
    const auto period = static_cast<std::int64_t>(periods_[axis].cells);
    cell -= first_[axis];
    if (period > 0) return static_cast<std::size_t>(((cell + side) % period + period) % period);
    return static_cast<std::size_t>(
        std::min(std::max<std::int64_t>(std::min(cell, last - 1), 0) + side, last));
  }

  bool is_valid(const Cell& cell) const {
    for (unsigned corner = 0; corner < 8; ++corner) {
      std::size_t sample = 0;
      for (std::size_t axis = 3; axis-- > 0;)
        sample = sample * frame_.axes[axis].samples() +
                 corner_along(axis, cell[axis], corner >> axis & 1U);
      for (const float component : data_.components.values.span().subspan(3 * sample, 3)) {
        if (!std::isfinite(component)) return false;
      }
    }
    return true;
  }

  /// A seed on a face of an invalid cell belongs to a valid cell that shares the face, if any does.
  Cell valid_side(const Point& index, const Cell& own) const {
    constexpr double on_face = 1e-4;
    for (unsigned sides = 1; sides < 8; ++sides) {
      Cell cell = own;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double offset = index[axis] - static_cast<double>(own[axis]);
        if ((sides >> axis & 1U) != 0)
          cell[axis] += offset < on_face ? -1 : offset > 1 - on_face ? 1 : 0;
      }
      if (cell != own && is_valid(cell)) return cell;
    }
    return own;
  }

  const LocalFrame& frame_;
  const Periods& periods_;
  const FieldData& data_;
  Cell first_;
};

}  // namespace

void place_seeds(const LocalFrame& frame, const Periods& periods, std::span<const Point> seeds,
                 std::span<Place> places) {
  const Placer place(frame, periods);
  parallel_for(seeds.size(), 32768, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) places[i] = place(seeds[i]);
  });
}

}  // namespace clabi::detail
