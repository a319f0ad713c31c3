#include "io/meshes/curvilinear_fit.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "field/mesh/block_reader.hpp"
#include "io/meshes/lattice_order.hpp"
#include "io/meshes/owned_points.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// The arrays with the indices of the mesh, and a size of 1 along those that they lack.
struct CoordinateLayout {
  std::vector<CoordinateArray> arrays{};
  AxisSequence axes{};
  Centering centering = Centering::points;
  /// Counts the arrays that lack the index that is usual for their axis.
  int surprises = 0;
};

/// The bits of `indices` name the mesh's indices that the array has. An array with as many indices
/// as the mesh has them all, and any other only counts those with several points.
std::optional<CoordinateArray> laid_along(const CoordinateArray& array, unsigned indices,
                                          std::size_t rank) {
  std::vector<std::size_t> own;
  for (std::size_t i = array.shape.size(); i-- > 0;) {
    if (array.shape[i] > 1 || array.shape.size() == rank) own.push_back(i);
  }
  if (std::ssize(own) != std::popcount(indices)) return std::nullopt;
  CoordinateArray laid{array.names, std::vector<std::size_t>(rank, 1), {}, array.read};
  std::vector<std::size_t> index_of(array.shape.size(), rank);
  for (std::size_t index = 0, next = 0; index < rank; ++index) {
    if ((indices >> index & 1U) == 0) continue;
    laid.shape[index] = array.shape[own[next]];
    index_of[own[next++]] = index;
  }
  for (const std::size_t i : array.storage_order) {
    if (index_of[i] < rank) laid.storage_order.push_back(index_of[i]);
  }
  return laid;
}

bool spans_values(const CoordinateLayout& layout, const std::vector<std::size_t>& shape) {
  std::size_t dimension = 0;
  for (std::size_t index = 0; index < shape.size(); ++index) {
    const std::size_t values = shape[shape.size() - 1 - index];
    std::size_t points = 1;
    for (const CoordinateArray& array : layout.arrays) {
      if (points == 1) points = array.shape[index];
      if (array.shape[index] != 1 && array.shape[index] != points) return false;
    }
    const bool is_on_cells = layout.centering == Centering::cells && points > 1;
    if (points != values + (is_on_cells ? 1 : 0)) return false;
    dimension += points > 1 ? 1 : 0;
  }
  const auto varies = [](const CoordinateArray& array) {
    return std::ranges::max(array.shape) > 1;
  };
  return dimension >= 2 &&
         std::cmp_less_equal(dimension, std::ranges::count_if(layout.arrays, varies));
}

/// Every layout that fits, the most usual first.
std::vector<CoordinateLayout> coordinate_layouts(const AxisArrays& arrays,
                                                 const std::vector<std::size_t>& shape,
                                                 std::optional<AxisOrder> order) {
  const std::size_t rank = shape.size();
  if (rank < 2 || rank > 3) return {};
  std::vector<CoordinateLayout> layouts{{}, {.centering = Centering::cells}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!arrays[axis]) continue;
    const std::size_t place = std::min(axis, rank - 1);
    const std::size_t usual = order == AxisOrder::xyz ? rank - 1 - place : place;
    std::vector<CoordinateLayout> longer;
    for (unsigned indices = 0; indices < 1U << rank; ++indices) {
      const std::optional<CoordinateArray> laid = laid_along(*arrays[axis], indices, rank);
      if (!laid) continue;
      for (CoordinateLayout layout : layouts) {
        layout.axes[layout.arrays.size()] = axis;
        layout.arrays.push_back(*laid);
        layout.surprises += (indices >> usual & 1U) == 0 ? 1 : 0;
        longer.push_back(std::move(layout));
      }
    }
    layouts = std::move(longer);
  }
  std::erase_if(layouts, [&](const auto& layout) { return !spans_values(layout, shape); });
  std::ranges::stable_sort(layouts, {}, &CoordinateLayout::surprises);
  return layouts;
}

bool makes_sound_cells(const CoordinateLayout& layout) {
  const MeshBlock block = curvilinear_block(layout.arrays, layout.axes);
  const BlockReader reader(block, 0, 0);
  return is_untangled(reader.shape(), [&](std::size_t i) { return reader.point(i); });
}

}  // namespace

bool fits_curvilinear(const AxisArrays& arrays, const std::vector<std::size_t>& shape) {
  return !coordinate_layouts(arrays, shape, std::nullopt).empty();
}

Centering set_curvilinear_mesh(FieldSource& source, const AxisArrays& arrays,
                               const std::vector<std::size_t>& shape,
                               std::optional<AxisOrder> order) {
  std::vector<CoordinateLayout> layouts = coordinate_layouts(arrays, shape, order);
  std::vector<CoordinateLayout> sound;
  if (layouts.size() > 1)
    std::ranges::copy_if(layouts, std::back_inserter(sound), makes_sound_cells);
  if (!sound.empty()) layouts = std::move(sound);
  source.heeds.axis_order = true;
  if (layouts.size() > 1 && !order) {
    source.say(warning("axis_order_guessed",
                       "the coordinates fit the values in several ways, and x is assumed to run "
                       "along the last index; if x comes first, add {}, or save each coordinate "
                       "for every point",
                       Option{"axis_order", "xyz"}));
  }
  const CoordinateLayout& best = layouts.at(0);
  if (best.centering == Centering::cells) {
    source.say(
        note("cell_edges", "there is one more coordinate than values, so the values are on cells"));
  }
  source.mesh = curvilinear_mesh(best.arrays, best.axes);
  return best.centering;
}

}  // namespace clabi::detail
