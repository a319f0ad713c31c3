#include "field/speeds.hpp"

#include <vector>

#include "field/storage.hpp"

namespace clabi::detail {
namespace {

void add_speeds(std::span<const float> xyz, double unit, Speeds& speeds) {
  for (std::size_t i = 0; i < xyz.size(); i += 3) {
    const auto square = [&](std::size_t c) { return double{xyz[i + c]} * xyz[i + c]; };
    const double speed = unit * std::sqrt(square(0) + square(1) + square(2));
    if (std::isfinite(speed)) {
      speeds.least = std::fmin(speeds.least, speed);
      speeds.greatest = std::fmax(speeds.greatest, speed);
    } else {
      speeds.has_invalid = true;
    }
  }
}

}  // namespace

Speeds speeds_in(const VectorField& field, const Region& region) {
  const FieldData& data = FieldAccess::data(field);
  const auto shape = field.shape();
  const auto [i, first_j, first_k] = region.first;
  Speeds speeds;
  std::vector<float> layer;
  for (std::size_t k = first_k; k < first_k + region.count[2]; ++k) {
    if (data.reader) {
      const Region part{{i, first_j, k}, {region.count[0], region.count[1], 1}};
      layer.resize(3 * part.size());
      const double unit = unit_for(data.reader->read(part, 1, layer));
      if (unit != 1) data.reader->read(part, unit, layer);
      add_speeds(layer, unit, speeds);
      continue;
    }
    for (std::size_t j = first_j; j < first_j + region.count[1]; ++j) {
      const std::size_t first = i + shape[0] * (j + shape[1] * k);
      add_speeds(data.components.values.span().subspan(3 * first, 3 * region.count[0]),
                 data.components.unit, speeds);
    }
  }
  return speeds;
}

Speeds speeds_in(const VectorField& field) { return speeds_in(field, {{}, field.shape()}); }

}  // namespace clabi::detail
