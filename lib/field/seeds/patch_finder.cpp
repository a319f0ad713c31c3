#include "field/seeds/patch_finder.hpp"

#include <algorithm>
#include <bit>

#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t patches_per_leaf = 4;

double distance_to_box(const Box& box, const Point& p) {
  Point gap{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    gap[axis] = std::max({box.min[axis] - p[axis], p[axis] - box.max[axis], 0.0});
  return point_arithmetic::norm(gap);
}

Point nearest_in_triangle(const std::array<Point, 3>& corners, const Point& p) {
  using namespace point_arithmetic;
  const Point normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  bool is_over = dot(normal, normal) > 0;
  Point on_edge = corners[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Point edge = corners[(i + 1) % 3] - corners[i];
    if (edge == Point{}) continue;
    is_over = is_over && dot(cross(edge, p - corners[i]), normal) >= 0;
    const Point foot =
        corners[i] + std::clamp(dot(p - corners[i], edge) / dot(edge, edge), 0.0, 1.0) * edge;
    if (norm(foot - p) < norm(on_edge - p)) on_edge = foot;
  }
  return is_over ? p - dot(p - corners[0], normal) / dot(normal, normal) * normal : on_edge;
}

}  // namespace

PatchFinder::PatchFinder(const Patches& patches)
    : patches_(patches), boxes_(2 * std::bit_ceil(patches.size() / patches_per_leaf + 1), no_box) {
  const std::size_t first_leaf = boxes_.size() / 2;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    Box& leaf = boxes_[first_leaf + i / patches_per_leaf];
    leaf = around(leaf, patches[i].bounds());
  }
  for (std::size_t node = first_leaf - 1; node > 0; --node)
    boxes_[node] = around(boxes_[2 * node], boxes_[2 * node + 1]);
}

PatchFinder::Foot PatchFinder::nearest(const Point& p) const {
  Foot best;
  search(1, p, best);
  return best;
}

void PatchFinder::search(std::size_t node, const Point& p, Foot& best) const {
  using namespace point_arithmetic;
  if (!(distance_to_box(boxes_[node], p) < best.distance)) return;
  if (node < boxes_.size() / 2) {
    const bool is_second_nearer =
        distance_to_box(boxes_[2 * node + 1], p) < distance_to_box(boxes_[2 * node], p);
    search(2 * node + (is_second_nearer ? 1 : 0), p, best);
    return search(2 * node + (is_second_nearer ? 0 : 1), p, best);
  }
  const std::size_t first = (node - boxes_.size() / 2) * patches_per_leaf;
  for (std::size_t i = first; i < std::min(first + patches_per_leaf, patches_.size()); ++i) {
    const Patch patch = patches_[i];
    const auto& c = patch.corners;
    for (const Point& foot :
         {nearest_in_triangle({c[0], c[1], c[3]}, p), nearest_in_triangle({c[0], c[3], c[2]}, p)}) {
      if (norm(foot - p) < best.distance) best = {foot, patch.normal(), norm(foot - p)};
    }
  }
}

}  // namespace clabi::detail
