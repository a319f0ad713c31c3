#pragma once

// From a source's runs of numbers to floats in memory, with x running fastest.

#include <algorithm>

#include "field/field_source.hpp"
#include "field/storage.hpp"
#include "io/fields/recipe.hpp"

namespace clabi::detail {

ScaledFloats gather_vectors(FieldSource& source, const Recipe& recipe);
HostArray<float> gather_array(FieldSource& source, const Recipe& recipe);

/// Calls visit(sample, component, number) for each number of an array. Samples are numbered with x
/// running fastest. `begin` is called first, once the source has vouched for the array's size.
template <class Begin, class Visit>
void for_each_number(FieldSource& source, std::size_t array, const Begin& begin,
                     const Visit& visit) {
  const std::size_t width = source.arrays[array].components;
  const auto shape = sample_shape(source, source.arrays[array].centering);
  const std::array<std::size_t, 3> strides{1, shape[0], shape[0] * shape[1]};
  const AxisSequence axes = source.order(array);
  const bool in_order = axes == AxisSequence{0, 1, 2};
  const std::size_t row = in_order ? strides[2] * shape[2] : shape[axes[0]];
  bool begun = false;
  source.read(array, [&](std::size_t first, std::span<const double> numbers) {
    if (!std::exchange(begun, true)) begin();
    while (!numbers.empty()) {
      const std::size_t along = first / width % row;
      const std::size_t rows = first / width / row;
      const std::size_t step = strides[axes[0]];
      std::size_t sample = along * step + rows % shape[axes[1]] * strides[axes[1]] +
                           rows / shape[axes[1]] * strides[axes[2]];
      std::size_t component = first % width;
      const std::size_t count = std::min(numbers.size(), (row - along) * width - component);
      for (const double number : numbers.first(count)) {
        visit(sample, component, number);
        if (++component < width) continue;
        component = 0;
        sample += step;
      }
      first += count;
      numbers = numbers.subspan(count);
    }
  });
}

}  // namespace clabi::detail
