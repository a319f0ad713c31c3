#include "trace/stops/watched.hpp"

#include <cmath>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::shared_ptr<const FieldArray> watched_array(const VectorField& field,
                                                const Threshold& threshold) {
  for (const auto& array : FieldAccess::arrays(field)) {
    if (array->name == threshold.array && array->components == 1 && std::isfinite(threshold.value))
      return array;
  }
  throw InputError(failure("invalid_option",
                           "{} needs a finite value, and an array '{}' of one component that the "
                           "field was read or made with; {} ends lines by their speed",
                           Option{"stop_at"}, printable(threshold.array), Option{"min_speed"}));
}

HostArray<float> excess_over(const VectorField& field, const Threshold& threshold) {
  const auto array = watched_array(field, threshold);
  const Region all{{}, sample_shape(FieldAccess::data(field), array->centering)};
  HostArray<float> excess(all.size());
  values_of(field, array)->read(all, 1, excess.span());
  const double sign = threshold.side == Threshold::above ? 1 : -1;
  for (float& value : excess.span()) value = static_cast<float>(sign * (value - threshold.value));
  return excess;
}

HostArray<float> watched_on_grid(const VectorField& field, std::span<const Threshold> thresholds) {
  const auto shape = field.shape();
  const std::size_t count = shape[0] * shape[1] * shape[2];
  HostArray<float> watched(3 * count + FieldData::padding);
  std::ranges::fill(watched.span(), -1.0F);
  for (std::size_t c = 0; c < thresholds.size(); ++c) {
    const HostArray<float> excess = excess_over(field, thresholds[c]);
    const auto own = sample_shape(field.grid(), watched_array(field, thresholds[c])->centering);
    for (std::size_t i = 0; i < count; ++i) {
      const std::array index{i % shape[0], i / shape[0] % shape[1], i / shape[0] / shape[1]};
      // A cell lies between two points, and a point between two cells.
      const auto beside = [&](std::size_t axis, std::size_t side) {
        if (own[axis] >= shape[axis]) return index[axis] + (own[axis] - shape[axis]) * side;
        return std::clamp<std::size_t>(index[axis] + side, 1, own[axis]) - 1;
      };
      const std::size_t corners = own == shape ? 1 : 8;
      float sum = 0;
      for (std::size_t k = 0; k < corners; ++k)
        sum += excess.span()[beside(0, k % 2) +
                             own[0] * (beside(1, k / 2 % 2) + own[1] * beside(2, k / 4))];
      watched.span()[3 * i + c] = sum / static_cast<float>(corners);
    }
  }
  return watched;
}

}  // namespace clabi::detail
