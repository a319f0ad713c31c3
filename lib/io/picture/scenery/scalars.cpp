#include "io/picture/scenery/scalars.hpp"

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/lines/quantities.hpp"
#include "field/point_arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail::picture {
namespace {

/// An array's numbers, which lie in `values` unless there is a reader.
struct Numbers {
  std::array<std::size_t, 3> shape;
  std::size_t components;
  std::span<const float> values;
  double unit;
  const RegionReader* reader;
};

/// Gives reduce(an item's components, their unit) for each item of a region.
template <class Reduce>
std::vector<float> reduced(const Numbers& numbers, const Region& region, const Reduce& reduce) {
  const std::size_t width = numbers.components;
  const std::size_t row_size = width * region.count[0];
  std::vector<float> result;
  result.reserve(region.size());
  std::vector<float> layer;
  for (std::size_t k = region.first[2]; k < region.first[2] + region.count[2]; ++k) {
    double unit = numbers.unit;
    if (numbers.reader != nullptr) {
      const Region part{{region.first[0], region.first[1], k},
                        {region.count[0], region.count[1], 1}};
      layer.resize(width * part.size());
      unit = unit_for(numbers.reader->read(part, 1, layer));
      if (unit != 1) numbers.reader->read(part, unit, layer);
    }
    for (std::size_t j = 0; j < region.count[1]; ++j) {
      const std::size_t first =
          region.first[0] + numbers.shape[0] * (region.first[1] + j + numbers.shape[1] * k);
      const std::span<const float> row = numbers.reader != nullptr
                                             ? std::span<const float>(layer).subspan(j * row_size)
                                             : numbers.values.subspan(width * first);
      for (std::size_t i = 0; i < row_size; i += width)
        result.push_back(static_cast<float>(reduce(row.subspan(i, width), unit)));
    }
  }
  return result;
}

/// Gives reduce(vector) for each of a region's vectors.
template <class Reduce>
std::vector<float> reduced_vectors(const VectorField& field, const Region& region,
                                   const Reduce& reduce) {
  const FieldData& data = FieldAccess::data(field);
  return reduced(
      {field.shape(), 3, data.components.values.span(), data.components.unit, data.reader.get()},
      region, [&](std::span<const float> v, double unit) {
        return reduce(Point{unit * v[0], unit * v[1], unit * v[2]});
      });
}

double signed_or_magnitude(std::span<const float> components, double unit) {
  if (components.size() == 1) return unit * components[0];
  double squares = 0;
  for (const double x : components) squares += x * x;
  return unit * std::sqrt(squares);
}

/// Takes central differences, and one-sided ones at edges and masks.
std::vector<float> vorticity_along(const Point& normal, const VectorField& field,
                                   const Region& region) {
  using namespace point_arithmetic;
  const Grid& grid = field.grid();
  const double shift = field.centering() == Centering::cells ? 0.5 : 0;
  std::vector<float> sums(region.size());
  for (std::size_t axis = 0, stride = 1; axis < 3; stride *= region.count[axis++]) {
    const Matrix& m = grid.direction;
    const Point across = cross(normal, {m[0][axis], m[1][axis], m[2][axis]});
    if (region.count[axis] < 2 || across == Point{}) continue;
    const std::vector<float> v =
        reduced_vectors(field, region, [&](const Point& vector) { return dot(vector, across); });
    const auto place = [&](std::size_t index) {
      return distance_at(grid, axis, static_cast<double>(region.first[axis] + index) + shift);
    };
    for (std::size_t i = 0; i < v.size(); ++i) {
      const std::size_t index = i / stride % region.count[axis];
      const std::size_t back = index > 0 && std::isfinite(v[i - stride]) ? 1 : 0;
      const std::size_t on = index + 1 < region.count[axis] && std::isfinite(v[i + stride]) ? 1 : 0;
      const double slope =
          (v[i + on * stride] - v[i - back * stride]) / (place(index + on) - place(index - back));
      sums[i] += std::isfinite(v[i]) ? static_cast<float>(slope) : NAN;
    }
  }
  return sums;
}

/// The binary exponent of any double but 0 is positive once this is added.
constexpr int exponent_bias = 1100;

/// Solvers leave a residue in solids. Gives the highest exponent of vectors that lie 7 decades
/// below the median, with a gap of 5 decades above them.
float highest_residue(std::span<const float> exponents) {
  constexpr std::size_t least_drop = 23;
  constexpr std::size_t least_empty_run = 17;
  std::vector<std::size_t> counts(2 * exponent_bias);
  std::size_t total = 0;
  for (const float exponent : exponents) {
    if (!(exponent > 0)) continue;
    ++counts[static_cast<std::size_t>(exponent)];
    ++total;
  }
  std::size_t median = 0;
  for (std::size_t sum = 0; 2 * sum < total;) sum += counts[++median];
  for (std::size_t exponent = median, above = median; exponent > 0; --exponent) {
    if (counts[exponent] == 0) continue;
    if (above - exponent > least_empty_run && median - exponent >= least_drop)
      return static_cast<float>(exponent);
    above = exponent;
  }
  return 0;
}

}  // namespace

Region whole_region(const std::array<std::size_t, 3>& shape, Centering /*centering*/) {
  return {{}, shape};
}

Scalars flow_of(const VectorField& field, const ChooseRegion& choose) {
  Scalars flow{field.centering(), choose(field.shape(), field.centering())};
  if (flow.region.size() > most_scalars) return flow;
  flow.values = reduced_vectors(field, flow.region, [](const Point& v) {
    const double size = std::abs(v[0]) + std::abs(v[1]) + std::abs(v[2]);
    if (!std::isfinite(size)) return NAN;
    return size == 0 ? 0 : static_cast<float>(std::ilogb(size) + exponent_bias);
  });
  const float residue = highest_residue(flow.values);
  for (float& value : flow.values) {
    if (!std::isnan(value)) value = value > residue ? 1 : 0;
  }
  return flow;
}

const FieldArray* find_array(const VectorField& field, std::string_view name) {
  for (const auto& array : FieldAccess::arrays(field)) {
    if (array->name == name) return array.get();
  }
  return nullptr;
}

Scalars scalars_of(const VectorField& field, const std::string& name, const Point& normal,
                   const ChooseRegion& choose) {
  using namespace point_arithmetic;
  const QuantityInfo* quantity = find_quantity(name);
  const FieldArray* array = quantity == nullptr ? find_array(field, name) : nullptr;
  const Centering centering = array != nullptr ? array->centering : field.centering();
  const auto shape = sample_shape(FieldAccess::data(field), centering);
  const Region region = choose(shape, centering);
  if (region.size() > most_scalars) {
    throw InputError(
        failure("invalid_option",
                "{} would read {} values, and the most is {}; draw a part of the field with {}",
                Option{"background"}, region.size(), most_scalars, Option{"bounds"}));
  }
  if (array != nullptr) {
    return {centering, region,
            reduced({shape, array->components, array->values.span(), 1, array->reader.get()},
                    region, signed_or_magnitude)};
  }
  if (quantity != nullptr && quantity->quantity == Quantity::vorticity)
    return {centering, region, vorticity_along(normal, field, region)};
  return {centering, region, reduced_vectors(field, region, [&](const Point& v) {
            return norm(v - dot(v, normal) * normal);
          })};
}

}  // namespace clabi::detail::picture
