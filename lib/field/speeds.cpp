#include "field/speeds.hpp"

#include <cfloat>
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

AllSpeeds all_speeds(const VectorField& field) {
  const FieldData& data = FieldAccess::data(field);
  const auto [nx, ny, nz] = field.shape();
  AllSpeeds speeds{std::vector<float>(nx * ny * nz), data.components.unit};
  std::vector<float> run;
  const auto read_all = [&, nx = nx, ny = ny] {
    double largest = 0;
    for (std::size_t first = 0, count = 0; first < speeds.values.size(); first += count) {
      count = std::min<std::size_t>(nx - first % nx, 1U << 15U);
      run.resize(3 * count);
      const Region region{{first % nx, first / nx % ny, first / nx / ny}, {count, 1, 1}};
      if (data.reader) largest = std::max(largest, data.reader->read(region, speeds.unit, run));
      const float* xyz = data.reader ? run.data() : &data.components.values.span()[3 * first];
      for (std::size_t i = 0; i < count; ++i, xyz += 3) {
        const auto square = [&](std::size_t c) { return double{xyz[c]} * xyz[c]; };
        const double speed = std::sqrt(square(0) + square(1) + square(2));
        speeds.values[first + i] =
            std::isfinite(speed) ? static_cast<float>(std::min<double>(speed, FLT_MAX)) : NAN;
      }
    }
    return largest;
  };
  if (const double unit = unit_for(read_all()); data.reader && unit != speeds.unit) {
    speeds.unit = unit;
    read_all();
  }
  return speeds;
}

}  // namespace clabi::detail
