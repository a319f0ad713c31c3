#include "io/lines/point_precision.hpp"

#include <algorithm>
#include <cmath>

namespace clabi::detail {
namespace {

/// How far along each of the world's axes the lines get from the local origin.
Point world_reach(const Transform& to_world, const LocalPoint& farthest) {
  Transform spread{to_world.linear};
  for (Point& row : spread.linear) row = {std::abs(row[0]), std::abs(row[1]), std::abs(row[2])};
  return spread(farthest);
}

bool is_near_origin(double translation, double reach) { return std::abs(translation) <= 7 * reach; }

}  // namespace

void PointPrecision::add(std::span<const LocalPoint> points, const Transform& to_world) {
  constexpr std::uint64_t points_a_look = 65536;
  while (!is_settled_ && !points.empty()) {
    const std::size_t part =
        std::min<std::uint64_t>(points.size(), points_a_look - count_ % points_a_look);
    LocalPoint farthest = farthest_;
    for (const LocalPoint& point : points.first(part)) {
      for (std::size_t c = 0; c < 3; ++c) farthest[c] = std::max(farthest[c], std::abs(point[c]));
    }
    farthest_ = farthest;
    points = points.subspan(part);
    count_ += part;
    if (count_ % points_a_look != 0) return;
    // Later points only add to the reach, but they may be the first to move along an axis.
    is_settled_ =
        floats_suffice(to_world) &&
        std::ranges::equal(to_world.translation, world_reach(to_world, farthest_), is_near_origin);
  }
}

void PointPrecision::add(const PointPrecision& other) {
  for (std::size_t c = 0; c < 3; ++c) farthest_[c] = std::max(farthest_[c], other.farthest_[c]);
  is_settled_ |= other.is_settled_;
}

bool PointPrecision::floats_suffice(const Transform& to_world) const {
  if (is_settled_) return true;
  const Point reach = world_reach(to_world, farthest_);
  return std::ranges::equal(to_world.translation, reach, [&](double translation, double own) {
    const double size = own > 0 ? own : std::ranges::max(reach);
    return is_near_origin(translation, size) && size >= 1e-25 && size <= 1e25;
  });
}

}  // namespace clabi::detail
