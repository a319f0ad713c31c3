#include "field/mesh/cut/node_order.hpp"

#include <span>

namespace clabi::detail {
namespace {

using SiteList = std::vector<Site>;

/// A step, and how many of them lead from one side of a cell to the other.
struct SiteAxis {
  Site step;
  Site order;
};

/// Lists the sites inside an edge.
void list_row(Site from, SiteAxis along, SiteList& sites) {
  for (Site i = 1; i < along.order; ++i) sites.push_back(from + i * along.step);
}

/// Lists the sites inside a quad, with the first axis running fastest.
void list_sheet(Site from, SiteAxis first, SiteAxis second, SiteList& sites) {
  for (Site j = 1; j < second.order; ++j) list_row(from + j * second.step, first, sites);
}

/// Gives the corners of the simplex that is left when the sites on its boundary are taken away.
template <std::size_t Size>
std::array<Site, Size> inner_corners(const std::array<Site, Size>& corners, Site order) {
  std::array<Site, Size> inner = corners;
  for (std::size_t i = 0; i < Size; ++i)
    for (const Site other : corners) inner[i] += (other - corners[i]) / order;
  return inner;
}

/// A triangle or a tetrahedron lists its corners, edges and faces, and then the simplex within.
template <std::size_t Size>
void list_simplex(std::array<Site, Size> corners, Site order, SiteList& sites) {
  static constexpr std::array<std::array<std::size_t, 2>, 6> edges{
      {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}};
  static constexpr std::array<std::array<std::size_t, 3>, 4> faces{
      {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}}};
  for (; order > 0; order -= std::ssize(corners)) {
    sites.insert(sites.end(), corners.begin(), corners.end());
    for (const auto& [a, b] : std::span(edges).first(Size == 3 ? 3 : 6))
      list_row(corners[a], {(corners[b] - corners[a]) / order, order}, sites);
    for (const auto& [a, b, c] : std::span(faces).first(Size == 3 ? 0 : 4))
      list_simplex(inner_corners<3>({corners[a], corners[b], corners[c]}, order), order - 3, sites);
    corners = inner_corners(corners, order);
  }
  if (order == 0) sites.push_back(corners[0]);
}

/// Lists a quad or a hexahedron.
void list_box(const SiteLattice& lattice, SiteList& sites) {
  const SiteAxis r{lattice.x, lattice.orders[0]};
  const SiteAxis s{lattice.y, lattice.orders[1]};
  const SiteAxis t{lattice.z, lattice.orders[2]};
  const Site right = r.step * r.order;
  const Site back = s.step * s.order;
  const std::array<Site, 4> corners{0, right, right + back, back};
  const std::array<Site, 2> both_ends{0, t.step * t.order};
  const auto ends = std::span(both_ends).first(t.order > 0 ? 2 : 1);
  for (const Site end : ends)
    for (const Site corner : corners) sites.push_back(end + corner);
  for (const Site end : ends) {
    list_row(end, r, sites);
    list_row(end + right, s, sites);
    list_row(end + back, r, sites);
    list_row(end, s, sites);
  }
  for (const Site corner : corners) list_row(corner, t, sites);
  for (const Site side : {Site{0}, right}) list_sheet(side, s, t, sites);
  for (const Site side : {Site{0}, back}) list_sheet(side, r, t, sites);
  for (const Site end : ends) list_sheet(end, r, s, sites);
  for (Site k = 1; k < t.order; ++k) list_sheet(k * t.step, r, s, sites);
}

void list_wedge(const SiteLattice& lattice, SiteList& sites) {
  const Site n = lattice.orders[0];
  const SiteAxis t{lattice.z, lattice.orders[2]};
  const std::array<Site, 3> corners{0, n * lattice.x, n * lattice.y};
  const std::array<Site, 2> ends{0, t.step * t.order};
  const auto edge = [&](std::size_t i) {
    return SiteAxis{(corners[(i + 1) % 3] - corners[i]) / n, n};
  };
  // Unlike a lone triangle, a wedge's is listed row by row.
  const auto list_layer = [&](Site from) {
    for (Site j = 1; j < n; ++j) list_row(from + j * lattice.y, {lattice.x, n - j}, sites);
  };
  for (const Site end : ends)
    for (const Site corner : corners) sites.push_back(end + corner);
  for (const Site end : ends)
    for (std::size_t i = 0; i < 3; ++i) list_row(end + corners[i], edge(i), sites);
  for (const Site corner : corners) list_row(corner, t, sites);
  for (const Site end : ends) list_layer(end);
  for (std::size_t i = 0; i < 3; ++i) list_sheet(corners[i], edge(i), t, sites);
  for (Site k = 1; k < t.order; ++k) list_layer(k * t.step);
}

/// A pyramid's layers shrink towards its apex, which lies over the first corner.
void list_pyramid(const SiteLattice& lattice, SiteList& sites) {
  const Site apex = 2 * lattice.z;
  const std::array<Site, 4> base{0, 2 * lattice.x, 2 * (lattice.x + lattice.y), 2 * lattice.y};
  sites.assign(base.begin(), base.end());
  sites.push_back(apex);
  for (std::size_t i = 0; i < 4; ++i) sites.push_back((base[i] + base[(i + 1) % 4]) / 2);
  for (const Site corner : base) sites.push_back((corner + apex) / 2);
  sites.push_back(base[2] / 2);
}

}  // namespace

std::vector<Site> sites_of_nodes(const SiteLattice& lattice) {
  const auto& [shape, orders, x, y, z] = lattice;
  const Site n = orders[0];
  SiteList sites;
  sites.reserve(static_cast<std::size_t>((n + 1) * (orders[1] + 1) * (orders[2] + 1)));
  switch (shape) {
    case NodeLattice::triangle: list_simplex<3>({0, n * x, n * y}, n, sites); break;
    case NodeLattice::tetrahedron: list_simplex<4>({0, n * x, n * y, n * z}, n, sites); break;
    case NodeLattice::wedge: list_wedge(lattice, sites); break;
    case NodeLattice::pyramid: list_pyramid(lattice, sites); break;
    default: list_box(lattice, sites);
  }
  return sites;
}

}  // namespace clabi::detail
