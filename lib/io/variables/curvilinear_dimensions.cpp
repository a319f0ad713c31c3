#include "io/variables/curvilinear_dimensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "io/fields/selection.hpp"
#include "io/meshes/curvilinear_fit.hpp"
#include "io/tables/column_names.hpp"
#include "io/variables/open_pmd.hpp"
#include "io/variables/positions.hpp"

namespace clabi::detail {
namespace {

/// One coordinate: a whole variable, or one component of a variable of points.
struct CoordinateSlab {
  const Variable* variable;
  Slab slab;
  /// The variable's dimensions, less that of the components.
  Sizes dimensions{};
};

using AxisSlabs = std::array<std::optional<CoordinateSlab>, 3>;

CoordinateSlab coordinate_in(const Variable& variable, std::optional<std::size_t> components,
                             std::size_t axis) {
  CoordinateSlab found{&variable, all_of(variable)};
  for (std::size_t d = 0; d < variable.dimensions.size(); ++d) {
    if (d != components) found.dimensions.push_back(d);
  }
  if (components)
    std::tie(found.slab.start[*components], found.slab.count[*components]) = std::pair(axis, 1);
  return found;
}

std::ptrdiff_t long_rank(const Sizes& shape) {
  return std::ranges::count_if(shape, [](std::size_t size) { return size > 1; });
}

/// For each axis: a scale of the vectors, or else the coordinates beside them with the most
/// indices.
AxisSlabs find_axis_slabs(const VariableFile& file, const GridVectors& vectors) {
  const Variable& first = *vectors.variables.front();
  const auto merit = [&](const Variable& variable) {
    const bool is_scale = std::ranges::count(first.dimensions, variable.name, &Dimension::name) > 0;
    return std::tuple(is_scale && !is_index(variable),
                      group_of(variable.name) == group_of(first.name), long_rank(variable.shape()));
  };
  AxisSlabs slabs;
  const Variable* points = nullptr;
  for (const Variable& variable : file.variables) {
    if (is_geographic(variable) || product_of(variable.shape()) == 0 ||
        std::ranges::count(vectors.variables, &variable) > 0) {
      continue;
    }
    if (variable.dimensions.size() > 2 && names_points(leaf_of(variable.name)) &&
        (points == nullptr || merit(variable) > merit(*points))) {
      points = &variable;
    }
    const Role role = role_of(variable);
    if (!is_spatial(role)) continue;
    std::optional<CoordinateSlab>& best = slabs[static_cast<std::size_t>(role)];
    if (!best || merit(variable) > merit(*best->variable)) best = coordinate_in(variable, {}, 0);
  }
  if (std::ranges::count(slabs, true, &AxisSlabs::value_type::has_value) > 1 || points == nullptr)
    return slabs;
  const std::optional<std::size_t> components = component_dimension(file, *points);
  for (std::size_t axis = 0; components && axis < points->dimensions[*components].size; ++axis)
    slabs[axis] = coordinate_in(*points, components, axis);
  return slabs;
}

/// Coordinates that have all the vectors' dimensions are taken at the same time as those.
AxisArrays arrays_in(VariableFile& file, const AxisSlabs& slabs,
                     const std::vector<GridDimension>& dimensions) {
  AxisArrays arrays;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!slabs[axis]) continue;
    auto [variable, slab, own] = *slabs[axis];
    Sizes shape;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own.size() == dimensions.size() && dimensions[i].index &&
          slab.count[own[i]] == dimensions[i].size) {
        std::tie(slab.start[own[i]], slab.count[own[i]]) = std::pair(*dimensions[i].index, 1);
      } else {
        shape.push_back(slab.count[own[i]]);
      }
    }
    if (shape.empty()) shape = {1};
    arrays[axis] = coordinate_array(file, *variable, slab);
    arrays[axis]->shape = shape;
    arrays[axis]->storage_order.clear();
    for (std::size_t i = shape.size(); i-- > 0;) arrays[axis]->storage_order.push_back(i);
  }
  return arrays;
}

/// Over a plane, a z for every point is more likely a height, and bends no grid by itself.
bool is_bent(const AxisArrays& arrays) {
  std::vector<CoordinateArray> given;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!arrays[axis] || long_rank(arrays[axis]->shape) < 2) continue;
    if (axis < 2 || long_rank(arrays[axis]->shape) > 2 || !arrays[0] || !arrays[1])
      given.push_back(*arrays[axis]);
  }
  return !given.empty() && classify_coordinates(given).kind == GridKind::curvilinear;
}

/// The vectors' dimensions, of which `rank` from `first` on are the mesh's.
std::vector<GridDimension> with_lattice_at(const GridVectors& vectors, std::size_t first,
                                           std::size_t rank) {
  const std::vector<Dimension>& given = vectors.variables.front()->dimensions;
  std::vector<GridDimension> all;
  for (std::size_t d = 0; d < given.size(); ++d) {
    if (d == vectors.component_dimension) continue;
    const bool is_traced = all.size() >= first && all.size() < first + rank;
    const Role role = is_traced ? static_cast<Role>(first + rank - 1 - all.size()) : Role::other;
    all.push_back(
        {given[d], given[d].name.empty() ? fmt::format("dim{}", d) : leaf_of(given[d].name), role});
    if (!is_traced) all.back().index = 0;
  }
  return all;
}

Sizes lattice_shape(const std::vector<GridDimension>& dimensions) {
  Sizes shape;
  for (const GridDimension& d : dimensions) {
    if (is_spatial(d.role)) shape.push_back(d.size);
  }
  return shape;
}

/// The lattice has the last dimensions or the first, and as many as fit. Empty if none does.
std::vector<GridDimension> fitting_dimensions(VariableFile& file, const GridVectors& vectors,
                                              const AxisSlabs& slabs) {
  const std::size_t count = with_lattice_at(vectors, 0, 0).size();
  for (std::size_t rank = std::min<std::size_t>(count, 3); rank >= 2; --rank) {
    for (const std::size_t first : {count - rank, std::size_t{0}}) {
      std::vector<GridDimension> all = with_lattice_at(vectors, first, rank);
      if (fits_curvilinear(arrays_in(file, slabs, all), lattice_shape(all))) return all;
    }
  }
  return {};
}

}  // namespace

std::optional<CurvilinearDimensions> curvilinear_dimensions(VariableFile& file,
                                                            const GridVectors& vectors,
                                                            const ReadOptions& options,
                                                            FieldSource& source) {
  const Variable& first = *vectors.variables.front();
  if (file.is_netcdf || is_open_pmd(file, first) || options.spacing ||
      product_of(first.shape()) == 0)
    return std::nullopt;
  const AxisSlabs slabs = find_axis_slabs(file, vectors);
  std::vector<GridDimension> all = fitting_dimensions(file, vectors, slabs);
  if (all.empty() || !is_bent(arrays_in(file, slabs, all))) return std::nullopt;
  for (GridDimension& d : all) {
    if (is_spatial(d.role)) {
      source.grid.shape[static_cast<std::size_t>(d.role)] = d.size;
    } else {
      source.dimensions[d.label] = d.size;
      d.index = index_or_first(options, d.label, d.size, source);
    }
  }
  check_selection(options, source);
  for (std::size_t axis = 0; axis < 3; ++axis)
    source.axis_units[axis] = unit_of(slabs[axis] ? slabs[axis]->variable : nullptr);
  source.unit = source.axis_units[slabs[0] ? 0 : 1];
  // Opening checks the declared size, before the points take memory for it.
  file.open(first, product_of(lattice_shape(all)), 0);
  const Centering centering = set_curvilinear_mesh(source, arrays_in(file, slabs, all),
                                                   lattice_shape(all), options.axis_order);
  return {{std::move(all), centering}};
}

}  // namespace clabi::detail
