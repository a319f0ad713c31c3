#include "io/picture/camera.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "field/matrix.hpp"
#include "field/planes.hpp"

namespace clabi::detail::picture {
namespace {

/// Gives `transform`, and after it `turn`.
Transform turned(const Transform& transform, const Matrix& turn) {
  Transform whole{{}, Transform{turn}(transform.translation)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Matrix& m = transform.linear;
    const Point column = Transform{turn}(Point{m[0][axis], m[1][axis], m[2][axis]});
    for (std::size_t row = 0; row < 3; ++row) whole.linear[row][axis] = column[row];
  }
  return whole;
}

struct Spread {
  Box box;
  /// The farthest that any line gets from its first point.
  Point travel{};
};

Spread spread_of(const Streamlines& lines, const Box& domain, const Matrix& to_axes) {
  Spread spread{domain};
  const Transform to_world = turned(lines.to_world(), to_axes);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto line = lines.line(i);
    if (line.empty()) continue;
    const Point first = to_world(line.front());
    for (const LocalPoint& point : line) {
      const Point p = to_world(point);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        spread.box.min[axis] = std::min(spread.box.min[axis], p[axis]);
        spread.box.max[axis] = std::max(spread.box.max[axis], p[axis]);
        spread.travel[axis] = std::max(spread.travel[axis], std::abs(p[axis] - first[axis]));
      }
    }
  }
  return spread;
}

/// The axis along which nothing happens: it has no extent, or is a slab that no line crosses.
std::optional<std::size_t> normal_of(const Point& extent, const Point& travel) {
  for (const std::size_t axis : {2U, 1U, 0U}) {
    const double next = std::min(extent[(axis + 1) % 3], extent[(axis + 2) % 3]);
    const bool is_slab = extent[axis] < 0.05 * next && travel[axis] < 0.001 * extent[axis];
    if (extent[axis] == 0 || is_slab) return axis;
  }
  return std::nullopt;
}

/// The least range about a place in which doubles still tell ticks apart.
double least_extent(double place) { return std::max(1e-12 * std::abs(place), 1e-290); }

}  // namespace

Camera::Camera(const Streamlines& lines, const Box& domain, const std::optional<View>& view,
               const std::optional<Plane>& facing)
    : box_(domain) {
  std::optional<std::size_t> normal;
  if (facing) normal = is_aligned(*facing) ? nearest_axis(*facing) : 2;
  if (facing && !is_aligned(*facing)) to_axes_ = inverse({axes_of(*facing)}).linear;
  const Spread spread = spread_of(lines, domain, to_axes_);
  const double longest = std::ranges::max(extent_of(domain));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double own = extent_of(domain)[axis];
    if (axis == normal) continue;
    // A line that ends on a face is only rounded past it.
    if (extent_of(spread.box)[axis] - own <= (own > 0 ? 1e-3 * own : 1e-6 * longest)) continue;
    box_.min[axis] = spread.box.min[axis];
    box_.max[axis] = spread.box.max[axis];
    exceeds_domain_ = true;
  }
  if (!normal) normal = normal_of(extent_of(box_), spread.travel);
  is_flat_ = normal && !view;
  const double margin = longest > 0 ? longest / 12 : 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double least = least_extent(box_.min[axis]);
    if (axis == normal || extent_of(box_)[axis] > least) continue;
    box_.min[axis] -= std::max(margin, least);
    box_.max[axis] += std::max(margin, least);
  }
  const Point extent = extent_of(box_);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // To scale, a sliver would show nothing.
    const double ratio = std::ranges::max(extent) / extent[axis];
    if (axis != normal && ratio > 10) stretch_[axis] = std::round(ratio / 3.5);
  }
  is_flat_ ? face(normal.value_or(2)) : look_from(view.value_or(View{}));
  fit(is_flat_ ? Spot{520, 440} : Spot{520, 520});
}

void Camera::face(std::size_t normal) {
  to_page_[0][normal == 0 ? 1 : 0] = 1;
  to_page_[1][normal == 2 ? 1 : 2] = -1;
}

void Camera::look_from(const View& view) {
  const auto sine_and_cosine = [](double degrees) {
    const double angle = std::fmod(degrees, 360) * std::numbers::pi / 180;
    const auto exact = [](double x) { return std::abs(x) < 1e-12 ? 0 : x; };
    return std::pair(exact(std::sin(angle)), exact(std::cos(angle)));
  };
  const auto [sa, ca] = sine_and_cosine(view.azimuth);
  const auto [se, ce] = sine_and_cosine(view.elevation);
  to_page_ = {{{-sa, ca, 0}, {se * ca, se * sa, -ce}, {ce * ca, ce * sa, se}}};
}

void Camera::fit(Spot room) {
  const auto scale_by = [&](const Point& factors) {
    for (Point& row : to_page_) {
      for (std::size_t axis = 0; axis < 3; ++axis) row[axis] *= factors[axis];
    }
  };
  scale_by(stretch_);
  const double scale = std::min(room.x / reach(0), room.y / reach(1));
  scale_by({scale, scale, scale});
}

double Camera::reach(std::size_t row) const {
  const Point extent = extent_of(box_);
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) sum += std::abs(to_page_[row][axis]) * extent[axis];
  return sum;
}

Rectangle Camera::plot() const {
  const Spot half{reach(0) / 2, reach(1) / 2};
  return {-1 * half, half};
}

std::string Camera::title(std::size_t axis) const {
  Point direction = to_axes_[axis];
  for (double& component : direction) component = std::round(1000 * component) / 1000 + 0.0;
  const auto same = std::ranges::find(identity_matrix, direction) - identity_matrix.begin();
  return same < 3 ? std::string{"xyz"[same]}
                  : fmt::format("along ({:g})", fmt::join(direction, ", "));
}

Transform Camera::projection(const Transform& to_world) const {
  Transform centred = turned(to_world, to_axes_);
  for (std::size_t axis = 0; axis < 3; ++axis)
    centred.translation[axis] -= std::midpoint(box_.min[axis], box_.max[axis]);
  return turned(centred, to_page_);
}

Point Camera::world_at(Spot spot) const {
  Point world{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double place = std::midpoint(box_.min[axis], box_.max[axis]);
    if (to_page_[0][axis] != 0) place += spot.x / to_page_[0][axis];
    if (to_page_[1][axis] != 0) place += spot.y / to_page_[1][axis];
    for (std::size_t c = 0; c < 3; ++c) world[c] += place * to_axes_[axis][c];
  }
  return world;
}

Spot Camera::spot_of(const Point& place) const {
  Point centred = place;
  for (std::size_t axis = 0; axis < 3; ++axis)
    centred[axis] -= std::midpoint(box_.min[axis], box_.max[axis]);
  const Point p = Transform{to_page_}(centred);
  return {p[0], p[1]};
}

}  // namespace clabi::detail::picture
