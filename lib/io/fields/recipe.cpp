#include "io/fields/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clabi::detail {

bool is_flat_along(const Support& support, std::size_t axis) {
  if (!support.mesh) return support.grid.shape[axis] == 1;
  const auto [low, high] = support.mesh->bounds();
  const double widest = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  // The points of a plane may stray from it by rounding.
  return support.mesh->dimension() == 2 && high[axis] - low[axis] <= 1e-6 * widest;
}

AxisSequence default_component_axes(const Support& support, std::size_t components) {
  const Box box = support.grid.bounds();
  const auto is_flat = [&](std::size_t axis) {
    return support.mesh ? is_flat_along(support, axis) : box.min[axis] == box.max[axis];
  };
  if (components == 3 || is_flat(2)) return {0, 1, 2};
  if (is_flat(1)) return {0, 2, 1};
  if (is_flat(0)) return {1, 2, 0};
  return {0, 1, 2};
}

Recipe Recipe::for_vectors(const FieldSource& source, const std::vector<std::size_t>& chosen,
                           double scale) {
  const ArrayInfo& first = source.arrays[chosen.front()];
  const std::size_t given = first.components * chosen.size();
  const AxisSequence axes = source.component_axes.value_or(default_component_axes(source, given));
  Recipe recipe{chosen, first.centering, 3, {}, given == 2, source.axis_factors, scale};
  for (std::size_t i = 0; i < 3; ++i)
    recipe.places.push_back(axes[i < given ? source.component_order[i] : i]);
  return recipe;
}

Recipe Recipe::for_array(const FieldSource& source, std::size_t array) {
  const ArrayInfo& info = source.arrays[array];
  Recipe recipe{{array}, info.centering, info.components};
  recipe.places.resize(info.components);
  std::iota(recipe.places.begin(), recipe.places.end(), std::size_t{0});
  return recipe;
}

double Recipe::greatest_factor() const {
  const auto [x, y, z] = axis_factors;
  return std::abs(scale) * std::max({std::abs(x), std::abs(y), std::abs(z)});
}

void Recipe::finish(std::span<float> values) const {
  for (std::size_t i = places.back(); lacks_last && i < values.size(); i += width) values[i] = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double factor = axis_factors[axis];
    for (std::size_t i = axis; factor != 1 && i < values.size(); i += width)
      values[i] = static_cast<float>(values[i] * factor);
  }
}

}  // namespace clabi::detail
