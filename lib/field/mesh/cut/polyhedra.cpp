#include "field/mesh/cut/polyhedra.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "field/mesh/cut/polygons.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

/// A plane that the apex must stay behind. Positions count from the mean of the cell's nodes.
struct FacetPlane {
  /// The unit is the nodes' standard deviation along the normal, so thin cells are like any other.
  double depth(const Point& p) const { return depth_of_mean - point_arithmetic::dot(normal, p); }

  Point normal;
  double depth_of_mean;
  std::size_t facet;
};

/// The mean lies at a depth of 1 in a box, and of 0.58 in a tetrahedron.
constexpr double ample_depth = 0.1;

/// For side i of facet f, entry 4 f + i is the side of another facet with the same ends, or itself.
std::vector<std::size_t> match_facet_sides(const std::vector<Facet>& facets) {
  std::vector<std::pair<std::pair<std::uint32_t, std::uint32_t>, std::size_t>> sides;
  std::vector<std::size_t> matches(4 * facets.size());
  for (std::size_t side = 0; side < matches.size(); ++side) {
    matches[side] = side;
    const auto& [size, points] = facets[side / 4];
    if (side % 4 < size)
      sides.emplace_back(std::minmax(points[side % 4], points[(side % 4 + 1) % size]), side);
  }
  std::ranges::sort(sides);
  for (std::size_t i = 1; i < sides.size(); ++i) {
    if (sides[i].first != sides[i - 1].first) continue;
    std::swap(matches[sides[i].second], matches[sides[i - 1].second]);
  }
  return matches;
}

class ApexFinder {
 public:
  ApexFinder(const SourceCell& cell, const std::vector<Facet>& facets, const CutSink& sink)
      : facets_(facets), sink_(sink) {
    using namespace point_arithmetic;
    for (const std::uint32_t node : cell.distinct_nodes()) {
      terms_.push_back({node});
      mean_ = mean_ + nodes_.emplace_back(sink.position(node));
    }
    const double each = 1 / static_cast<double>(nodes_.size());
    mean_ = each * mean_;
    for (Point& p : nodes_) {
      p = p - mean_;
      for (std::size_t row = 0; row < 3; ++row)
        covariance_[row] = covariance_[row] + each * p[row] * p;
    }
    planes_.reserve(4 * facets.size());
    for (std::size_t facet = 0; facet < facets.size(); ++facet) add_planes(facet);
  }

  /// Gives the mean of the nodes, unless that lies beyond a face or close to its plane.
  std::vector<WeightedPoint> find() {
    const auto mean_is_deep = [&](double sign) {
      return std::ranges::all_of(planes_, [&](const FacetPlane& plane) {
        return sign * plane.depth_of_mean > ample_depth;
      });
    };
    if (mean_is_deep(1) || mean_is_deep(-1)) return terms_;
    turn_planes_outwards();
    return mean_is_deep(1) ? terms_ : deepest_point();
  }

 private:
  /// Gives the corners of a facet. A triangle's fourth is its first.
  std::array<Point, 4> corners_of(std::size_t facet) const {
    using namespace point_arithmetic;
    const auto& [size, points] = facets_[facet];
    std::array<Point, 4> p{};
    for (std::size_t i = 0; i < 4; ++i) p[i] = sink_.position(points[i % size]) - mean_;
    return p;
  }

  /// A quad may be warped, so it has a plane at each corner that is not nearly straight.
  void add_planes(std::size_t facet) {
    using namespace point_arithmetic;
    const std::array<Point, 4> p = corners_of(facet);
    const double area = norm(cross(p[2] - p[0], p[3] - p[1]));
    for (std::size_t i = 0; i < (facets_[facet].size == 3 ? 1U : 4U); ++i) {
      const Point n = cross(p[(i + 1) % 4] - p[i], p[(i + 2) % 4] - p[i]);
      const double variance =
          dot(n, {dot(covariance_[0], n), dot(covariance_[1], n), dot(covariance_[2], n)});
      if (variance <= 0 || norm(n) < 1e-3 * area) continue;
      const Point normal = 1 / std::sqrt(variance) * n;
      planes_.push_back({normal, dot(normal, p[i]), facet});
    }
  }

  /// Gives 1 for a facet that faces outwards, and -1 for one that faces inwards. Facets that face
  /// the same way pass along their common edge in opposite directions.
  std::vector<int> facet_signs() const {
    using namespace point_arithmetic;
    const std::vector<std::size_t> matches = match_facet_sides(facets_);
    const auto start_of = [&](std::size_t side) { return facets_[side / 4].points[side % 4]; };
    std::vector<int> signs(facets_.size());
    for (std::size_t first = 0; first < signs.size(); ++first) {
      if (signs[first] != 0) continue;
      signs[first] = 1;
      std::vector<std::size_t> shell{first};
      double volume = 0;
      for (std::size_t i = 0; i < shell.size(); ++i) {
        const std::size_t facet = shell[i];
        const std::array<Point, 4> p = corners_of(facet);
        volume += signs[facet] * dot(p[0] + p[1], cross(p[2] - p[0], p[3] - p[1]));
        for (std::size_t side = 4 * facet; side < 4 * facet + 4; ++side) {
          const std::size_t match = matches[side];
          if (signs[match / 4] != 0) continue;
          signs[match / 4] = start_of(match) == start_of(side) ? -signs[facet] : signs[facet];
          shell.push_back(match / 4);
        }
      }
      for (const std::size_t facet : shell) signs[facet] *= volume < 0 ? -1 : 1;
    }
    return signs;
  }

  void turn_planes_outwards() {
    using namespace point_arithmetic;
    const std::vector<int> signs = facet_signs();
    for (auto& [normal, depth_of_mean, facet] : planes_) {
      normal = signs[facet] * normal;
      depth_of_mean *= signs[facet];
    }
  }

  /// Weighing the nodes so that the least depth is greatest is a zero-sum game, and fictitious play
  /// solves it in whole weights. Each round picks the plane that is worst for the weights so far,
  /// and adds 1 to the node that is deepest behind all planes picked. That node bounds the answer.
  std::vector<WeightedPoint> deepest_point() const {
    using namespace point_arithmetic;
    constexpr std::size_t most_rounds = 4000;
    std::vector<WeightedPoint> terms = terms_;
    std::vector<WeightedPoint> best = terms_;
    double best_depth = 0;
    double bound = INFINITY;
    Point sum{};
    FacetPlane picked{};
    for (std::size_t round = 0; round < most_rounds && bound > 2 * best_depth; ++round) {
      const Point apex = 1 / static_cast<double>(nodes_.size() + round) * sum;
      const FacetPlane& worst = *std::ranges::min_element(
          planes_, {}, [&](const FacetPlane& p) { return p.depth(apex); });
      if (worst.depth(apex) > best_depth) {
        best_depth = worst.depth(apex);
        best = terms;
      }
      picked.normal = picked.normal + worst.normal;
      picked.depth_of_mean += worst.depth_of_mean;
      const auto node =
          std::ranges::max_element(nodes_, {}, [&](const Point& p) { return picked.depth(p); });
      bound = std::min(bound, picked.depth(*node) / static_cast<double>(round + 1));
      ++terms[static_cast<std::size_t>(node - nodes_.begin())].weight;
      sum = sum + *node;
    }
    return best;
  }

  const std::vector<Facet>& facets_;
  const CutSink& sink_;
  std::vector<WeightedPoint> terms_;
  std::vector<Point> nodes_;
  Point mean_{};
  Matrix covariance_{};
  std::vector<FacetPlane> planes_;
};

}  // namespace

void cut_polyhedron(const SourceCell& cell, CutSink& sink) {
  const std::vector<Facet> facets = cut_faces(cell, sink);
  if (facets.empty()) return;
  const std::uint32_t apex = sink.add_point(ApexFinder(cell, facets, sink).find());
  for (const auto& [size, p] : facets) {
    if (size == 3) sink.add_cell(CellType::tetrahedron, {p[0], p[1], p[2], apex});
    if (size == 4) sink.add_cell(CellType::pyramid, {p[0], p[1], p[2], p[3], apex});
  }
}

}  // namespace clabi::detail
