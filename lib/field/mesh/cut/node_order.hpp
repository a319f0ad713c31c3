#pragma once

// Where on its lattice VTK puts each node of a Lagrange cell. A quadratic cell has the first of
// the nodes of order 2.

#include <array>
#include <cstddef>
#include <vector>

#include "field/mesh/cell_types.hpp"

namespace clabi::detail {

/// The indices (i, j, k) of a lattice, as the one number i x + j y + k z. So sites and the steps
/// between them add like vectors.
using Site = std::ptrdiff_t;

struct SiteLattice {
  NodeLattice shape = NodeLattice::none;
  /// The greatest i, j and k. On a surface the last is 0.
  std::array<Site, 3> orders{};
  /// Each row and each layer has a site to spare, so a step past a cell's edge finds no node.
  Site x = 1;
  Site y = orders[0] + 2;
  Site z = y * (orders[1] + 2);
};

/// Lists all of the lattice's sites, in the order of VTK 9's nodes. A pyramid has order 2.
std::vector<Site> sites_of_nodes(const SiteLattice& lattice);

}  // namespace clabi::detail
