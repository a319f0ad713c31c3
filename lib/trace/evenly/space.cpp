#include "trace/evenly/space.hpp"

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/matrix.hpp"
#include "support/message.hpp"
#include "trace/evenly/geometry.hpp"

namespace clabi::detail::evenly {
namespace {

/// The lines that fill this volume take some 20 GB.
constexpr double greatest_volume = 0x1p25;

}  // namespace

Space::Space(Grid grid, double spacing, const std::optional<Box>& bounds, const Point& periods,
             std::shared_ptr<const Patches> patches)
    : grid_(std::move(grid)),
      spacing_(spacing),
      periods_(1 / spacing * periods),
      to_axes_(inverse({grid_.direction}).linear),
      patches_(std::move(patches)) {
  if (!(spacing >= 1e-3 && spacing <= 1e6)) {
    throw InputError(failure("invalid_option",
                             "{} is {}; the spacing must be from 0.001 to 1e6 cells",
                             Option{"evenly_spaced"}, spacing));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region_.max[axis] =
        wraps(axis) ? periods_[axis] : static_cast<double>(grid_.shape[axis] - 1) / spacing;
  }
  if (bounds) region_ = region_within(*bounds);
  for (std::size_t axis = 0; axis < 3; ++axis) volume_ *= std::max(extent(axis), 1.0);
  if (patches_) {
    const double unit = std::pow(spacing * grid_.spacing[0], patches_->dimension());
    volume_ = std::max(patches_->measure() / unit, 1.0);
    if (patches_->dimension() == 2 && grid_.shape[2] > 1)
      finder_ = std::make_shared<const PatchFinder>(*patches_);
  }
  if (volume() > greatest_volume) {
    throw InputError(failure(
        "invalid_option",
        "{} is {} cells, which asks for about {:.2g} cells of line, more than fit in memory; "
        "choose a wider spacing, or {} around less of the field",
        Option{"evenly_spaced"}, spacing, volume() * spacing, Option{"bounds"}));
  }
}

Box Space::region_within(const Box& bounds) const {
  const Box whole = grid_.bounds();
  Box around{region_.max, region_.min};
  for (unsigned corner = 0; corner < 8; ++corner) {
    Point world{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double side = ((corner >> axis & 1U) != 0 ? bounds.max : bounds.min)[axis];
      world[axis] = std::fmin(std::fmax(side, whole.min[axis]), whole.max[axis]);
    }
    const Point p = from_world(world);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double inside = std::clamp(p[axis], 0.0, region_.max[axis]);
      around.min[axis] = wraps(axis) ? 0 : std::min(around.min[axis], inside);
      around.max[axis] = wraps(axis) ? periods_[axis] : std::max(around.max[axis], inside);
    }
  }
  return around;
}

Point Space::from_world(const Point& world) const {
  Point p = Transform{to_axes_}(world - grid_.origin);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double turns = 0;
    if (wraps(axis)) {
      const double first = distance_at(grid_, axis, 0);
      const double period = distance_at(grid_, axis, periods_[axis] * spacing_) - first;
      turns = std::floor((p[axis] - first) / period);
      p[axis] -= turns * period;
    }
    p[axis] = index_at(grid_, axis, p[axis]) / spacing_ + turns * periods_[axis];
  }
  return p;
}

std::optional<Transform> Space::after(const Transform& to_world) const {
  Transform both{{}, from_world(to_world.translation)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (grid_.shape[axis] == 1) continue;
    if (!grid_.coordinates[axis].empty()) return std::nullopt;
    const Point row = 1 / (grid_.spacing[axis] * spacing_) * to_axes_[axis];
    for (std::size_t i = 0; i < 3; ++i)
      both.linear[axis] = both.linear[axis] + row[i] * to_world.linear[i];
  }
  return both;
}

Point Space::to_world(const Point& p) const { return grid_.position(spacing_ * wrapped(p)); }

PatchFinder::Foot Space::onto_surface(const Point& p) const {
  PatchFinder::Foot foot = finder_->nearest(to_world(p));
  foot.point = from_world(foot.point);
  return foot;
}

Point Space::wrapped(Point p) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (wraps(axis)) p[axis] -= std::floor(p[axis] / periods_[axis]) * periods_[axis];
  }
  return p;
}

Point Space::whole_periods(const Point& difference) const {
  Point whole{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (wraps(axis)) whole[axis] = std::round(difference[axis] / periods_[axis]) * periods_[axis];
  }
  return whole;
}

}  // namespace clabi::detail::evenly
