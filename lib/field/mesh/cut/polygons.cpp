#include "field/mesh/cut/polygons.hpp"

#include <algorithm>
#include <utility>

#include "clabi/error.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// A quad's corner is straight if its triangle has no more than this share of the quad's area.
constexpr double straight_corner = 5e-4;

class PolygonCutter {
 public:
  /// A quad stays whole if the triangle at each corner has more than the least share of its area.
  PolygonCutter(CutSink& sink, double least_share, std::vector<Facet>& facets)
      : sink_(sink), least_share_(least_share), facets_(facets) {}

  /// A polygon that crosses itself has no right cut. It is cut as if it were convex, and the table
  /// of cells then finds it tangled.
  void cut(std::span<const std::uint32_t> nodes) {
    read_ring(nodes);
    if (ring_.size() < 3) return;
    if (ring_.size() == 3) return add_facet({point(0), point(1), point(2)});
    const bool is_quad = ring_.size() == 4;
    if (find_normal() && !(is_quad ? is_convex() : is_star_shaped()) && clip_ears()) return;
    if (is_quad) return add_facet({point(0), point(1), point(2), point(3)});
    std::vector<WeightedPoint> terms(ring_.size());
    for (std::size_t i = 0; i < ring_.size(); ++i) terms[i].point = point(i);
    const std::uint32_t centre = sink_.add_point(terms);
    for (std::size_t i = 0; i < ring_.size(); ++i) add_facet({point(i), point(i + 1), centre});
  }

 private:
  struct Corner {
    Point position;
    std::uint32_t point;
    double ear_score = 0;
  };

  /// These count round the ring.
  const Point& at(std::size_t i) const { return ring_[i % ring_.size()].position; }
  std::uint32_t point(std::size_t i) const { return ring_[i % ring_.size()].point; }

  /// Drops repeated corners, and starts at the least, towards the lesser of its neighbours.
  void read_ring(std::span<const std::uint32_t> nodes) {
    ring_.clear();
    ring_.reserve(nodes.size());
    for (const std::uint32_t node : nodes) {
      const Point position = sink_.position(node);
      if (ring_.empty() || position != ring_.back().position) ring_.push_back({position, node});
    }
    if (ring_.size() > 1 && ring_.back().position == at(0)) ring_.pop_back();
    if (ring_.size() < 3) return;
    std::rotate(ring_.begin(), std::ranges::min_element(ring_, {}, &Corner::position), ring_.end());
    is_reversed_ = ring_.back().position < at(1);
    if (is_reversed_) std::reverse(ring_.begin() + 1, ring_.end());
  }

  void add_facet(std::initializer_list<std::uint32_t> points) {
    Facet& facet = facets_.emplace_back(Facet{points.size()});
    std::ranges::copy(points, facet.points.begin());
    if (is_reversed_) std::swap(facet.points[0], facet.points[2]);
  }

  /// Says whether the polygon has any area.
  bool find_normal() {
    using namespace point_arithmetic;
    Point area{};
    for (std::size_t i = 2; i < ring_.size(); ++i)
      area = area + cross(at(i - 1) - at(0), at(i) - at(0));
    if (area == Point{}) return false;
    normal_ = 1 / dot(area, area) * area;
    return true;
  }

  /// Gives a triangle's signed share of the polygon's area.
  double share(const Point& a, const Point& b, const Point& c) const {
    using namespace point_arithmetic;
    return dot(normal_, cross(b - a, c - a));
  }

  bool is_convex() const {
    for (std::size_t i = 0; i < ring_.size(); ++i)
      if (share(at(i), at(i + 1), at(i + 2)) <= least_share_) return false;
    return true;
  }

  /// Says whether the mean of the corners lies well on the inner side of every edge.
  bool is_star_shaped() const {
    using namespace point_arithmetic;
    Point mean{};
    double perimeter = 0;
    for (std::size_t i = 0; i < ring_.size(); ++i) {
      mean = mean + at(i);
      perimeter += norm(at(i + 1) - at(i));
    }
    mean = 1 / static_cast<double>(ring_.size()) * mean;
    for (std::size_t i = 0; i < ring_.size(); ++i)
      if (share(at(i), at(i + 1), mean) < 0.05 * norm(at(i + 1) - at(i)) / perimeter) return false;
    return true;
  }

  /// It is positive if the triangle at a corner lies inside the polygon. It is small if that
  /// triangle is a sliver or comes close to another corner, which would leave a sliver.
  double ear_score(std::size_t corner) const {
    using namespace point_arithmetic;
    const Point& a = at(corner + ring_.size() - 1);
    const Point& b = at(corner);
    const Point& c = at(corner + 1);
    const double area = share(a, b, c);
    if (area <= 0) return 0;
    double clearance = area;
    for (const Corner& other : ring_) {
      // A polygon with a hole goes through some places twice.
      const Point& p = other.position;
      if (p == a || p == b || p == c) continue;
      clearance = std::min(clearance, -std::min({share(a, b, p), share(b, c, p), share(c, a, p)}));
    }
    return clearance / (dot(b - a, b - a) + dot(c - b, c - b) + dot(a - c, a - c));
  }

  /// Cuts off the best ear until nothing is left. If it runs out of ears, it changes nothing.
  bool clip_ears() {
    if (ring_.size() > most_concave_corners) {
      throw InputError(failure("mesh_too_large",
                               "a concave polygon has {} corners, and the limit is {}; cut it up, "
                               "as ParaView's filter Triangulate does",
                               ring_.size(), most_concave_corners));
    }
    const std::vector<Corner> whole = ring_;
    const std::size_t facets_before = facets_.size();
    for (std::size_t i = 0; i < ring_.size(); ++i) ring_[i].ear_score = ear_score(i);
    while (ring_.size() > 2) {
      const auto ear = std::ranges::max_element(ring_, {}, &Corner::ear_score);
      if (ear->ear_score <= 0) {
        ring_ = whole;
        facets_.resize(facets_before);
        return false;
      }
      const auto i = static_cast<std::size_t>(ear - ring_.begin());
      add_facet({point(i + ring_.size() - 1), point(i), point(i + 1)});
      ring_.erase(ear);
      for (const std::size_t beside : {i + ring_.size() - 1, i})
        ring_[beside % ring_.size()].ear_score = ear_score(beside);
    }
    return true;
  }

  CutSink& sink_;
  double least_share_;
  std::vector<Facet>& facets_;
  std::vector<Corner> ring_;
  bool is_reversed_ = false;
  /// The normal is divided by twice the area.
  Point normal_{};
};

}  // namespace

void cut_polygon(std::span<const std::uint32_t> nodes, CutSink& sink) {
  if (nodes.size() == 3) return sink.add_cell(CellType::triangle, nodes);
  std::vector<Facet> facets;
  PolygonCutter(sink, straight_corner, facets).cut(nodes);
  for (const auto& [size, points] : facets)
    sink.add_cell(size == 3 ? CellType::triangle : CellType::quad, std::span(points).first(size));
}

std::vector<Facet> cut_faces(const SourceCell& cell, CutSink& sink) {
  std::vector<Facet> facets;
  facets.reserve(cell.nodes.size());
  // Even a quad with a straight corner stays whole, so that it matches a neighbour of any type.
  PolygonCutter cutter(sink, -straight_corner, facets);
  std::span<const std::uint32_t> rest = cell.nodes;
  for (const std::size_t size : cell.face_sizes)
    cutter.cut(std::exchange(rest, rest.subspan(size)).first(size));
  return facets;
}

}  // namespace clabi::detail
