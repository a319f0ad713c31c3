#include "io/picture/camera.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "field/matrix.hpp"
#include "field/planes.hpp"
#include "io/picture/request.hpp"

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

/// Estimates the room on a page that labels and colour bars take.
Spot margins_of(const Request& options) {
  const bool has_two_bars = !options.background.empty() && !options.color_by.empty();
  return {has_two_bars ? 235.0 : 150.0, options.title.empty() ? 65.0 : 90.0};
}

}  // namespace

Camera::Camera(const Streamlines& lines, const Box& domain, const Request& options,
               const std::optional<Plane>& facing)
    : box_(domain),
      labels_{options.axis_label(0), options.axis_label(1), options.axis_label(2)},
      is_map_(options.legend.is_map) {
  const std::optional<View>& view = options.view;
  std::optional<std::size_t> normal;
  if (is_map_ && !view) normal = 2;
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
    exceeds_domain_ = !is_map_;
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
  normal_ = normal;
  choose_stretches();
  is_flat_ ? face(normal.value_or(2)) : look_from(view.value_or(View{}));
  if (!options.picture_size) {
    fit(is_flat_ ? Spot{is_map_ ? 620.0 : 520.0, 440} : Spot{520, 520});
    return;
  }
  const PageSize size(*options.picture_size);
  density_ = std::clamp(size.pixels.x / size.points.x, pixels_a_point, 8.0);
  const Spot room = size.points - margins_of(options);
  fit({std::max(room.x, 80.0), std::max(room.y, 60.0)});
}

void Camera::choose_stretches() {
  const Point extent = extent_of(box_);
  if (is_map_) {
    const double latitude = std::midpoint(box_.min[1], box_.max[1]) * std::numbers::pi / 180;
    if (extent[0] < 350) stretch_[0] = std::max(std::cos(latitude), 0.1);
    // Heights have a unit of their own.
    if (normal_ != 2) stretch_[2] = 0.4 * std::max(stretch_[0] * extent[0], extent[1]) / extent[2];
    return;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // To scale, a sliver would show nothing.
    const double ratio = std::ranges::max(extent) / extent[axis];
    if (axis != normal_ && ratio > 10) stretch_[axis] = std::round(ratio / 3.5);
  }
}

std::optional<Plane> Camera::plane() const {
  using namespace point_arithmetic;
  if (!normal_) return std::nullopt;
  return Plane{inverse({to_axes_})(0.5 * box_.min + 0.5 * box_.max), to_axes_[*normal_]};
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
  if (same == 3) return fmt::format("along ({:g})", fmt::join(direction, ", "));
  const std::string& label = labels_[static_cast<std::size_t>(same)];
  if (!label.empty()) return shortened(label);
  // A map's ticks tell its axes apart.
  return is_map_ && same < 2 ? "" : std::string{"xyz"[same]};
}

Transform Camera::to_box(const Transform& to_world) const {
  Transform centred = turned(to_world, to_axes_);
  for (std::size_t axis = 0; axis < 3; ++axis)
    centred.translation[axis] -= std::midpoint(box_.min[axis], box_.max[axis]);
  return centred;
}

Transform Camera::projection(const Transform& to_world) const {
  return turned(to_box(to_world), to_page_);
}

std::optional<Transform> Camera::from_page(const Plane& plane) const {
  using namespace point_arithmetic;
  // Each row gets a length of 1, so that the determinant does not depend on units.
  Transform flat = projection();
  Point scales{1, 1, 1};
  for (std::size_t row = 0; row < 2; ++row) {
    const auto [x, y, z] = flat.linear[row];
    scales[row] = 1 / std::hypot(x, y, z);
    flat.linear[row] = scales[row] * flat.linear[row];
    flat.translation[row] *= scales[row];
  }
  flat.linear[2] = plane.normal;
  flat.translation[2] = -dot(plane.normal, plane.point);
  if (!(std::abs(determinant(flat.linear)) > 1e-9)) return std::nullopt;
  Transform back = inverse(flat);
  for (Point& row : back.linear) row = {row[0] * scales[0], row[1] * scales[1], row[2]};
  return back;
}

Spot Camera::spot_of(const Point& place) const {
  Point centred = place;
  for (std::size_t axis = 0; axis < 3; ++axis)
    centred[axis] -= std::midpoint(box_.min[axis], box_.max[axis]);
  const Point p = Transform{to_page_}(centred);
  return {p[0], p[1]};
}

}  // namespace clabi::detail::picture
