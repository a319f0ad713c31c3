#include "field/mesh/cell_quality.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

/// Gives the derivative of the position along a coordinate, at a corner that is not an apex.
Point edge_at(const CornerPositions& p, CellShape shape, std::size_t corner, std::size_t axis) {
  using namespace point_arithmetic;
  const std::size_t bit = std::size_t{1} << axis;
  std::size_t from = corner & ~bit;
  if (shape == CellShape::wedge && axis < 2) from &= 4U;
  if (shape == CellShape::pyramid && axis == 2) return p[4] - p[corner];
  return p[from | bit] - p[from];
}

/// An edge is collapsed if it is this short beside the longest along the same coordinate.
constexpr double collapsed_squared = 1e-5 * 1e-5;

/// Gives each corner the least corner that collapsed edges join it to.
std::array<std::size_t, 8> joined_corners(const CornerPositions& p, unsigned set) {
  using namespace point_arithmetic;
  std::array<std::size_t, 8> group{};
  std::iota(group.begin(), group.end(), 0);
  for (std::size_t bit = 1; bit < 8; bit *= 2) {
    std::array<double, 8> lengths{};
    const auto is_edge = [&](std::size_t c) { return (c & bit) == 0 && has_corner(set, c | bit); };
    for (std::size_t c = 0; c < 8; ++c)
      if (is_edge(c)) lengths[c] = dot(p[c | bit] - p[c], p[c | bit] - p[c]);
    for (std::size_t c = 0; c < 8; ++c) {
      if (!is_edge(c) || lengths[c] > collapsed_squared * std::ranges::max(lengths)) continue;
      const std::size_t kept = std::min(group[c], group[c | bit]);
      const std::size_t dropped = std::max(group[c], group[c | bit]);
      std::ranges::replace(group, dropped, kept);
    }
  }
  return group;
}

using CornerList = std::vector<std::size_t>;

/// Lists a face's corners in the order of their codes, with each group once.
CornerList groups_of_face(const CellFace& face, const std::array<std::size_t, 8>& group) {
  CornerList list;
  for (std::size_t i = 0; i < face.size; ++i) {
    if (std::ranges::count(list, group[face.corners[i]]) == 0)
      list.push_back(group[face.corners[i]]);
  }
  return list;
}

/// Gives the corners of a wedge if a hexahedron has two triangles opposite each other, joined edge
/// by edge.
CornerList wedge_among(const std::array<std::size_t, 8>& group) {
  const CellFaces& faces = faces_of(CellShape::hexahedron, 3);
  for (std::size_t face = 0; face < 3; ++face) {
    CornerList low = groups_of_face(faces[face], group);
    if (low.size() != 3) continue;
    CornerList high;
    for (const std::size_t corner : low) high.push_back(group[corner | std::size_t{1} << face]);
    low.insert(low.end(), high.begin(), high.end());
    high = low;
    std::ranges::sort(high);
    if (std::ranges::adjacent_find(high) == high.end()) return low;
  }
  return {};
}

/// Gives the corners of a pyramid, from the one face that still has four.
CornerList pyramid_among(const CornerList& all, const std::array<std::size_t, 8>& group,
                         CellShape shape) {
  for (const CellFace& face : faces_of(shape, 3)) {
    CornerList base = groups_of_face(face, group);
    if (base.size() != 4) continue;
    for (const std::size_t corner : all)
      if (std::ranges::count(base, corner) == 0) base.push_back(corner);
    return base;
  }
  return {};
}

}  // namespace

CornerPositions corner_positions(const CellTable& table, const LinearCell& cell) {
  CornerPositions corners{};
  const unsigned set = corner_set(cell.shape, table.dimension);
  for (std::size_t c = 0; c < 8; ++c)
    if (has_corner(set, c)) corners[c] = table.points.span()[cell.points[c]].exact();
  return corners;
}

Point centre_of(const CornerPositions& corners, unsigned corner_set) {
  using namespace point_arithmetic;
  Point sum{};
  for (std::size_t c = 0; c < 8; ++c)
    if (has_corner(corner_set, c)) sum = sum + corners[c];
  return 1.0 / std::popcount(corner_set) * sum;
}

namespace {

/// The shape is a constant, so that the loops over its corners unroll.
template <CellShape shape, int dimension>
CellQuality judge_shape(const CornerPositions& corners) {
  using namespace point_arithmetic;
  constexpr bool is_simplex = shape == (dimension == 2 ? CellShape::wedge : CellShape::tetrahedron);
  constexpr unsigned set = is_simplex                    ? 1
                           : shape == CellShape::pyramid ? 0xf
                                                         : corner_set(shape, dimension);
  // A surface's cell gets its unit normal as a third edge.
  Point normal{};
  if (dimension == 2) {
    normal = is_simplex ? cross(corners[1] - corners[0], corners[2] - corners[0])
                        : cross(corners[3] - corners[0], corners[2] - corners[1]);
    normal = 1 / (norm(normal) + 1e-300) * normal;
  }
  double sum = 0;
  // The rounding of the determinant follows the size of its terms.
  double terms = 0;
  double least = INFINITY;
  double greatest = -least;
  Point shortest{least, least, least};
  Point longest{};
  for (std::size_t c = 0; c < 8; ++c) {
    if (!has_corner(set, c)) continue;
    Matrix edges{normal, normal, normal};
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(dimension); ++axis) {
      edges[axis] = edge_at(corners, shape, c, axis);
      shortest[axis] = std::min(shortest[axis], dot(edges[axis], edges[axis]));
      longest[axis] = std::max(longest[axis], dot(edges[axis], edges[axis]));
    }
    const double jacobian = dot(edges[0], cross(edges[1], edges[2]));
    sum += jacobian;
    least = std::min(least, jacobian);
    greatest = std::max(greatest, jacobian);
    for (std::size_t i = 0; i < 3 && c == 0; ++i) {
      const std::size_t j = (i + 1) % 3;
      const std::size_t k = (i + 2) % 3;
      terms += std::abs(edges[0][i]) *
               (std::abs(edges[1][j] * edges[2][k]) + std::abs(edges[1][k] * edges[2][j]));
    }
  }
  CellQuality quality{sum / std::popcount(set), std::abs(sum) <= 1e-7 * terms * std::popcount(set)};
  quality.is_tangled = std::min(-least, greatest) > 1e-3 * std::abs(quality.jacobian);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shortest[axis] > collapsed_squared * longest[axis]) continue;
    quality.has_collapsed_edge = true;
    shortest[axis] = longest[axis];
  }
  quality.shortest_edge = std::sqrt(std::ranges::min(shortest));
  return quality;
}

}  // namespace

CellQuality judge_cell(const CornerPositions& corners, CellShape shape, int dimension) {
  using enum CellShape;
  if (dimension == 2)
    return shape == wedge ? judge_shape<wedge, 2>(corners) : judge_shape<hexahedron, 2>(corners);
  switch (shape) {
    case wedge: return judge_shape<wedge, 3>(corners);
    case pyramid: return judge_shape<pyramid, 3>(corners);
    case tetrahedron: return judge_shape<tetrahedron, 3>(corners);
    default: return judge_shape<hexahedron, 3>(corners);
  }
}

LinearCell without_collapsed_edges(const LinearCell& cell, const CornerPositions& corners,
                                   int dimension) {
  const unsigned set = corner_set(cell.shape, dimension);
  const std::array<std::size_t, 8> group = joined_corners(corners, set);
  CornerList kept;
  for (std::size_t c = 0; c < 8; ++c)
    if (has_corner(set, c) && group[c] == c) kept.push_back(c);
  if (std::ssize(kept) == std::popcount(set) || std::ssize(kept) <= dimension) return cell;

  CellShape shape = dimension == 2 ? CellShape::wedge : CellShape::tetrahedron;
  if (kept.size() == 5) {
    shape = CellShape::pyramid;
    kept = pyramid_among(kept, group, cell.shape);
  } else if (kept.size() > 5) {
    shape = CellShape::wedge;
    kept = kept.size() == 6 ? wedge_among(group) : CornerList();
  }
  if (kept.empty()) return cell;
  LinearCell result{shape};
  result.points.fill(cell.points[kept[0]]);
  for (std::size_t c = 0, next = 0; c < 8; ++c)
    if (has_corner(corner_set(shape, dimension), c)) result.points[c] = cell.points[kept[next++]];
  return result;
}

}  // namespace clabi::detail
