#pragma once

// Whether points, in their order, make a curvilinear grid.

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "clabi/field/geometry.hpp"

namespace clabi::detail {

/// Whether every cell of a lattice has a size, and all turn the same way at each of their corners.
/// `point` takes a number in which the first index runs fastest.
bool is_untangled(const std::array<std::size_t, 3>& shape,
                  const std::function<Point(std::size_t)>& point);

/// The untangled lattice that has these points in this order, if there is one. Of several, it takes
/// a volume before a surface, and then the one with the shortest edges.
std::optional<std::array<std::size_t, 3>> find_lattice_order(std::span<const Point> points);

}  // namespace clabi::detail
