#include "io/fields/recipe.hpp"

#include <numeric>

namespace clabi::detail {
namespace {

/// Which of x, y and z each given component is. Two components of a plane grid lie in the plane.
AxisSequence component_axes(const Grid& grid, std::size_t components) {
  const Box box = grid.bounds();
  if (components == 3 || box.min[2] == box.max[2]) return {0, 1, 2};
  if (box.min[1] == box.max[1]) return {0, 2, 1};
  if (box.min[0] == box.max[0]) return {1, 2, 0};
  return {0, 1, 2};
}

}  // namespace

Recipe Recipe::for_vectors(const FieldSource& source, const std::vector<std::size_t>& chosen,
                           double scale) {
  const ArrayInfo& first = source.arrays[chosen.front()];
  const std::size_t given = first.components * chosen.size();
  const AxisSequence axes = component_axes(source.grid, given);
  Recipe recipe{chosen, first.centering, 3, {}, given == 2, source.reverses_z, scale};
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

void Recipe::finish(std::span<float> values) const {
  for (std::size_t i = places.back(); lacks_last && i < values.size(); i += width) values[i] = 0;
  for (std::size_t i = 2; reverses_z && i < values.size(); i += width) values[i] *= -1;
}

}  // namespace clabi::detail
