#include "trace/attributes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/text.hpp"
#include "trace/own_axes.hpp"

namespace clabi::detail {
namespace {

WantedAttribute find_attribute(const std::string& name, const LocalFrame& frame) {
  if (const QuantityInfo* info = find_quantity(name))
    return {std::string(info->array_name), info->components, info->quantity};
  std::vector<std::string> known;
  for (const QuantityInfo& info : quantities) known.emplace_back(info.name);
  for (const auto& array : frame.arrays) {
    if (array->name == name) return {name, array->components, std::nullopt, array.get()};
    known.push_back(printable(array->name));
  }
  throw InputError(
      fmt::format("there is no attribute '{}'; choose from {}, or give the field that array when "
                  "it is read or made",
                  printable(name), fmt::join(known, ", ")));
}

float2 as_two_factors(double factor) {
  const double bounded = std::clamp(std::abs(factor), 0x1p-250, 0x1p250);
  const double first = std::ldexp(1.0, std::ilogb(bounded) / 2);
  return {static_cast<float>(first), static_cast<float>(std::copysign(bounded / first, factor))};
}

}  // namespace

std::vector<WantedAttribute> find_attributes(const std::vector<std::string>& names,
                                             const LocalFrame& frame) {
  std::vector<WantedAttribute> all;
  for (const std::string& name : names) {
    WantedAttribute wanted = find_attribute(name, frame);
    if (std::ranges::count(all, wanted.name, &WantedAttribute::name) == 0)
      all.push_back(std::move(wanted));
  }
  return all;
}

AttributeSampler::AttributeSampler(Queue queue, const LocalFrame& frame, const Schedule& schedule,
                                   In<float> vectors)
    : queue_(std::move(queue)),
      frame_(frame),
      schedule_(schedule),
      vectors_(std::move(vectors)),
      kernels_(queue_.device(), schedule) {}

std::pair<Lattice, In<float2>> AttributeSampler::lattice_for(Centering centering,
                                                             const Periods& periods) const {
  const std::array<Axis, 3> axes = frame_.axes_for(centering);
  std::vector<float2> table;
  std::array<std::int32_t, 3> samples{};
  std::array<std::int32_t, 3> cells{};
  std::array<float, 3> period{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    samples[axis] = static_cast<std::int32_t>(axes[axis].samples());
    cells[axis] = static_cast<std::int32_t>(axes[axis].tabulate(periods[axis].length, table));
    period[axis] = static_cast<float>(periods[axis].length);
  }
  return {{{samples[0], samples[1], samples[2]},
           {cells[0], cells[1], cells[2]},
           {period[0], period[1], period[2]}},
          In<float2>(queue_.device(), table)};
}

Conversion AttributeSampler::conversion_for(Quantity quantity) const {
  const Matrix turn = directions_of(frame_.field.grid());
  const double length = frame_.unit_length * frame_.length_unit;
  const double speed = frame_.speed_unit / frame_.vector_scale;
  double factor = speed;
  if (quantity == Quantity::time) factor = length / speed;
  if (quantity == Quantity::arc_length) factor = length;
  // A mirrored frame turns the other way.
  if (quantity == Quantity::vorticity)
    factor = std::copysign(speed / frame_.length_unit, determinant(turn));
  const auto row = [&](std::size_t r) {
    return float3{static_cast<float>(turn[r][0]), static_cast<float>(turn[r][1]),
                  static_cast<float>(turn[r][2])};
  };
  return {row(0), row(1), row(2), as_two_factors(factor)};
}

const In<float>& AttributeSampler::values_of(const FieldArray& array) {
  In<float>& values = arrays_[&array];
  if (values.size() > 0) return values;
  const Device& device = queue_.device();
  values = device.info().type == DeviceType::cpu ? In<float>::over(device, array.values.span())
                                                 : In<float>(device, array.values.span());
  return values;
}

void AttributeSampler::fill(const WantedAttribute& wanted, const Periods& periods,
                            const PackedPoints& lines, const Buffer<float>& out) {
  const Range range = schedule_.helper_range(lines.count);
  if (!wanted.quantity) {
    const auto [lattice, axes] = lattice_for(wanted.array->centering, periods);
    kernels_.sample_array(queue_, range, lines.count, static_cast<std::uint32_t>(wanted.components),
                          lattice, axes, values_of(*wanted.array), lines.points, out);
    return;
  }
  const Quantity quantity = *wanted.quantity;
  if (wanted.is_measure()) {
    kernels_.convert_measure(queue_, range, lines.count, quantity == Quantity::time ? 1U : 0U,
                             conversion_for(quantity), lines.measures, out);
    return;
  }
  const auto [lattice, axes] = lattice_for(frame_.field.centering(), periods);
  kernels_.derive_from_vectors(queue_, range, lines.count, static_cast<std::uint32_t>(quantity),
                               lattice, conversion_for(quantity),
                               schedule_.copies_field() ? 1 : frame_.vector_scale, axes, vectors_,
                               lines.points, out);
}

}  // namespace clabi::detail
