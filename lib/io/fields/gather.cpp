#include "io/fields/gather.hpp"

#include <cmath>

#include "io/regions/file_regions.hpp"

namespace clabi::detail {
namespace {

/// Returns the largest finite number that it met, before dividing by the unit.
double gather_floats(FieldSource& source, const Recipe& recipe, double unit,
                     HostArray<float>& values) {
  const std::size_t width = recipe.width;
  const auto make_room = [&] {
    const std::size_t count = width * sample_count(source, recipe.centering);
    // Adding a field's padding then moves nothing.
    values.expect(count + FieldData::padding);
    values.resize(count);
  };
  if (!source.mesh &&
      std::ranges::all_of(recipe.arrays, [&](std::size_t i) { return source.prefers_tiles(i); })) {
    const FileRegions regions(source, recipe, 0);
    make_room();
    return regions.read_all(unit, values.span());
  }
  const double factor = recipe.scale / unit;
  double largest = 0;
  for (std::size_t part = 0; part < recipe.arrays.size(); ++part) {
    for_each_number(source, recipe.arrays[part], make_room,
                    [&](std::size_t sample, std::size_t component, double number) {
                      if (recipe.fill_value) number = unless_fill(number, *recipe.fill_value);
                      if (std::abs(number) > largest && std::isfinite(number))
                        largest = std::abs(number);
                      values.span()[width * sample + recipe.places[part + component]] =
                          static_cast<float>(number * factor);
                    });
  }
  recipe.finish(values.span());
  return largest * recipe.greatest_factor();
}

}  // namespace

ScaledFloats gather_vectors(FieldSource& source, const Recipe& recipe) {
  ScaledFloats floats;
  floats.unit = unit_for(gather_floats(source, recipe, 1, floats.values));
  // Rarely, the numbers turn out not to suit a float as they are.
  if (floats.unit != 1) gather_floats(source, recipe, floats.unit, floats.values);
  return floats;
}

HostArray<float> gather_array(FieldSource& source, const Recipe& recipe) {
  HostArray<float> values;
  gather_floats(source, recipe, 1, values);
  return values;
}

}  // namespace clabi::detail
