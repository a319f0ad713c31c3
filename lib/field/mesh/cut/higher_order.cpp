// Places a cell's nodes on a lattice, derives those that it lacks, and cuts the lattice.

#include "field/mesh/cut/higher_order.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "field/mesh/cut/node_order.hpp"
#include "field/point_arithmetic.hpp"

namespace clabi::detail {
namespace {

constexpr std::uint32_t empty_site = UINT32_MAX;
constexpr auto octahedron = CellType{0};

/// A piece that is cut wherever all of its corners have nodes.
struct LatticePiece {
  NodeLattice shape;
  CellType type;
  /// Each digit is the step i + 2 j + 4 k to a corner.
  std::string_view corners;
};

constexpr auto lattice_pieces = std::to_array<LatticePiece>({
    {NodeLattice::triangle, CellType::triangle, "012"},
    {NodeLattice::triangle, CellType::triangle, "132"},
    {NodeLattice::quad, CellType::pixel, "0123"},
    {NodeLattice::tetrahedron, CellType::tetrahedron, "0124"},
    {NodeLattice::tetrahedron, octahedron, "124653"},
    {NodeLattice::tetrahedron, CellType::tetrahedron, "3567"},
    {NodeLattice::hexahedron, CellType::voxel, "01234567"},
    {NodeLattice::wedge, CellType::wedge, "012456"},
    {NodeLattice::wedge, CellType::wedge, "132576"},
    {NodeLattice::pyramid, CellType::pyramid, "01324"},
    {NodeLattice::pyramid, CellType::pyramid, "45763"},
    {NodeLattice::pyramid, CellType::tetrahedron, "2346"},
    {NodeLattice::pyramid, CellType::tetrahedron, "1345"},
});

/// Corner i lies opposite corner i + 3. The cut is round the shortest of these diagonals, of those
/// that fold no tetrahedron over another.
void cut_octahedron(std::span<const std::uint32_t> corners, CutSink& sink) {
  using namespace point_arithmetic;
  std::array<Point, 6> p{};
  for (std::size_t i = 0; i < 6; ++i) p[i] = sink.position(corners[i]);
  const auto around = [](std::size_t diagonal, std::size_t i) {
    return (diagonal + std::array<std::size_t, 4>{1, 2, 4, 5}[i % 4]) % 6;
  };
  std::array<std::pair<bool, double>, 3> faults{};
  for (std::size_t d = 0; d < 3; ++d) {
    const Point axis = p[d + 3] - p[d];
    std::size_t positive = 0;
    for (std::size_t i = 0; i < 4; ++i)
      if (dot(axis, cross(p[around(d, i)] - p[d], p[around(d, i + 1)] - p[d])) > 0) ++positive;
    faults[d] = {positive % 4 != 0, dot(axis, axis)};
  }
  const auto d = static_cast<std::size_t>(std::ranges::min_element(faults) - faults.begin());
  for (std::size_t i = 0; i < 4; ++i) {
    sink.add_cell(CellType::tetrahedron,
                  {corners[d], corners[d + 3], corners[around(d, i)], corners[around(d, i + 1)]});
  }
}

SiteLattice lattice_of_cell(const SourceCell& cell) {
  const NodeLattice shape = cell.type->lattice;
  const auto order = static_cast<Site>(lagrange_order(shape, cell.nodes.size()));
  const Site n = order > 0 ? order : 2;
  const bool is_quadratic_linear = cell.type->number == 30 || cell.type->number == 31;
  const Site last = is_quadratic_linear ? 1 : n;
  return {shape,
          cell.type->dimension == 2 ? std::array<Site, 3>{n, last, 0} : std::array{n, n, last}};
}

class LatticeCutter : SiteLattice {
 public:
  LatticeCutter(const SourceCell& cell, CutSink& sink)
      : SiteLattice(lattice_of_cell(cell)),
        sink_(sink),
        sites_(sites_of_nodes(*this)),
        points_(static_cast<std::size_t>(z * (orders[2] + 2)), empty_site) {}

  /// The nodes take the first sites, and the rest get derived points.
  void place(std::span<const std::uint32_t> nodes) {
    for (std::size_t i = 0; i < nodes.size(); ++i) at(sites_[i]) = nodes[i];
    // A hexahedron's centre is derived before its faces', so that all of its terms are nodes.
    std::vector<WeightedPoint> terms;
    for (std::size_t i = sites_.size(); i-- > nodes.size(); terms.clear()) {
      add_terms(sites_[i], 16, terms);
      at(sites_[i]) = sink_.add_point(terms);
    }
  }

  /// Older VTK, and the solvers that follow it, swap two upright edges of a Lagrange hexahedron and
  /// mirror one face of a Lagrange wedge. Few files say so, but the nodes' positions show it.
  void undo_older_order() {
    const Site n = orders[0];
    const Site top = (n - 1) * z;
    if (shape == NodeLattice::hexahedron && n > 1 &&
        agreement(n * y + z, n * x, -z) + agreement(n * y + top, n * x, z) < 0) {
      for (Site k = z; k <= top; k += z) std::swap(at(n * y + k), at(n * x + n * y + k));
    }
    if (shape == NodeLattice::wedge && n > 2 &&
        agreement(y + z, (n - 2) * y, -z) + agreement(y + top, (n - 2) * y, z) < 0) {
      for (Site k = z; k <= top; k += z)
        for (Site j = 1; j < n - j; ++j) std::swap(at(j * y + k), at((n - j) * y + k));
    }
  }

  void cut_lattice() {
    for (const LatticePiece& piece : lattice_pieces) {
      if (piece.shape != shape) continue;
      for (const Site site : sites_) cut_piece(piece, site);
    }
  }

  /// Nodes amid triangles lie off the lattice, so each such triangle becomes a fan of six. A
  /// tetrahedron or a pyramid joins its faces to its last node.
  void cut_about_centres(std::span<const std::uint32_t> nodes) {
    if (shape == NodeLattice::wedge) return cut_wedge_about_centres(nodes);
    place(nodes.first(sites_.size()));
    if (shape == NodeLattice::triangle) {
      const auto ring = ring_of(sites_[0], sites_[1], sites_[2]);
      for (std::size_t i = 0; i < 6; ++i)
        sink_.add_cell(CellType::triangle, {ring[i], ring[i + 1], nodes.back()});
      return;
    }
    const std::string_view faces = shape == NodeLattice::pyramid ? "014124234304" : "012013123023";
    for (std::size_t face = 0; face < 4; ++face) {
      const auto corner = [&](std::size_t i) {
        return sites_[static_cast<std::size_t>(faces[3 * face + i] - '0')];
      };
      const auto ring = ring_of(corner(0), corner(1), corner(2));
      const std::uint32_t centre = nodes[sites_.size() + face];
      for (std::size_t i = 0; i < 6; ++i)
        sink_.add_cell(CellType::tetrahedron, {ring[i], ring[i + 1], centre, nodes.back()});
    }
    if (shape != NodeLattice::pyramid) return;
    for (const Site s : {Site{0}, x, y, x + y})
      sink_.add_cell(CellType::pyramid, {at(s), at(s + x), at(s + x + y), at(s + y), nodes.back()});
  }

 private:
  std::uint32_t& at(Site site) { return points_[static_cast<std::size_t>(site)]; }

  /// Serendipity shape functions put a quad's centre at half of the sum of its edges' middles, less
  /// a quarter of the sum of its corners. A hexahedron's centre is that of its middle layer.
  void add_terms(Site site, std::int32_t weight, std::vector<WeightedPoint>& terms) {
    if (at(site) != empty_site) {
      const auto same = std::ranges::find(terms, at(site), &WeightedPoint::point);
      (same != terms.end() ? *same : terms.emplace_back(WeightedPoint{at(site), 0})).weight +=
          weight;
      return;
    }
    const bool spans_x = site % y == 1;
    const bool spans_y = site % z / y == 1;
    Site u = spans_x ? x : y;
    const Site v = spans_x && spans_y && shape != NodeLattice::wedge ? y : z;
    if (spans_x && spans_y && shape == NodeLattice::wedge) u = y - x;
    for (const Site step : {u, -u, v, -v}) add_terms(site + step, weight / 2, terms);
    for (const Site step : {u + v, u - v, v - u, -u - v})
      add_terms(site + step, -weight / 4, terms);
  }

  /// It is positive if a step leads the same way from a site as from the site beside it.
  double agreement(Site from, Site step, Site aside) {
    using namespace point_arithmetic;
    const auto way = [&](Site s) { return sink_.position(at(s + step)) - sink_.position(at(s)); };
    return dot(way(from), way(from + aside));
  }

  void cut_piece(const LatticePiece& piece, Site site) {
    std::array<std::uint32_t, 8> all{};
    const auto corners = std::span(all).first(piece.corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const int code = piece.corners[i] - '0';
      corners[i] = at(site + code % 2 * x + code / 2 % 2 * y + code / 4 * z);
      if (corners[i] == empty_site) return;
    }
    if (piece.type == octahedron) return cut_octahedron(corners, sink_);
    sink_.add_cell(piece.type, corners);
  }

  /// Gives the nodes round a quadratic triangle, and the first again.
  std::array<std::uint32_t, 7> ring_of(Site a, Site b, Site c) {
    return {at(a), at((a + b) / 2), at(b), at((b + c) / 2), at(c), at((c + a) / 2), at(a)};
  }

  /// This wedge lists the centres of its ends before those of its sides.
  void cut_wedge_about_centres(std::span<const std::uint32_t> nodes) {
    for (std::size_t i = 0; i < sites_.size(); ++i) at(sites_[i]) = nodes[i < 15 ? i : i + 2];
    const auto middle = ring_of(z, z + 2 * x, z + 2 * y);
    for (const std::size_t end : {0U, 1U}) {
      const auto ring = ring_of(sites_[3 * end], sites_[3 * end + 1], sites_[3 * end + 2]);
      for (std::size_t i = 0; i < 6; ++i) {
        sink_.add_cell(CellType::wedge, {ring[i], ring[i + 1], nodes[15 + end], middle[i],
                                         middle[i + 1], nodes[20]});
      }
    }
  }

  CutSink& sink_;
  std::vector<Site> sites_;
  /// The point at each site.
  std::vector<std::uint32_t> points_;
};

}  // namespace

void cut_higher_order_cell(const SourceCell& cell, CutSink& sink) {
  LatticeCutter cutter(cell, sink);
  if (has_triangle_centres(cell.type->lattice, cell.nodes.size()))
    return cutter.cut_about_centres(cell.nodes);
  cutter.place(cell.nodes);
  if (cell.type->nodes == 0) cutter.undo_older_order();
  cutter.cut_lattice();
}

}  // namespace clabi::detail
