#include "io/fields/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clabi::detail {

AxisSequence default_component_axes(const Grid& grid, std::size_t components) {
  const Box box = grid.bounds();
  if (components == 3 || box.min[2] == box.max[2]) return {0, 1, 2};
  if (box.min[1] == box.max[1]) return {0, 2, 1};
  if (box.min[0] == box.max[0]) return {1, 2, 0};
  return {0, 1, 2};
}

Recipe Recipe::for_vectors(const FieldSource& source, const std::vector<std::size_t>& chosen,
                           double scale) {
  const ArrayInfo& first = source.arrays[chosen.front()];
  const std::size_t given = first.components * chosen.size();
  const AxisSequence axes =
      source.component_axes.value_or(default_component_axes(source.grid, given));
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
