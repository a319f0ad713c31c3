#include <cmath>

#include "io/fields/mask.hpp"
#include "io/staggered/staggered.hpp"
#include "support/text.hpp"

namespace clabi::detail {

void close_faces(FieldSource& source, const std::string& mask, std::span<float> vectors) {
  for (float& value : vectors) value = std::isfinite(value) ? value : 0;
  if ((mask.empty() && source.masks.empty()) || lower_case(mask) == "zero") return;
  const auto cells = sample_shape(source, Centering::cells);
  const auto points = sample_shape(source, Centering::points);
  const std::array<std::size_t, 3> strides{1, points[0], points[0] * points[1]};
  std::vector<float> flags(3 * sample_count(source, Centering::cells));
  apply_masks(source, mask, Centering::cells, flags);
  for (std::size_t cell = 0; 3 * cell < flags.size(); ++cell) {
    if (!std::isnan(flags[3 * cell])) continue;
    const std::size_t row = cell / cells[0];
    const std::size_t point =
        cell % cells[0] + row % cells[1] * strides[1] + row / cells[1] * strides[2];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      vectors[3 * point + axis] = 0;
      if (points[axis] > 1) vectors[3 * (point + strides[axis]) + axis] = 0;
    }
  }
}

}  // namespace clabi::detail
