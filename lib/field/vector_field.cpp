#include "clabi/field/vector_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/storage.hpp"

namespace clabi {
namespace {

template <class Number>
Number largest_finite(std::span<const Number> numbers) {
  // Separate maxima let the compiler use vector instructions.
  std::array<Number, 16> largest{};
  const auto take = [&](std::size_t lane, Number number) {
    const Number size = std::abs(number);
    const Number finite = size <= std::numeric_limits<Number>::max() ? size : 0;
    largest[lane] = std::max(largest[lane], finite);
  };
  for (; numbers.size() >= largest.size(); numbers = numbers.subspan(largest.size())) {
    for (std::size_t lane = 0; lane < largest.size(); ++lane) take(lane, numbers[lane]);
  }
  for (const Number number : numbers) take(0, number);
  return std::ranges::max(largest);
}

bool all_finite(std::span<const float> numbers) {
  // With no early exit, the compiler uses vector instructions.
  unsigned invalid = 0;
  for (const float number : numbers)
    invalid |= std::abs(number) <= std::numeric_limits<float>::max() ? 0U : 1U;
  return invalid == 0;
}

template <class Number>
detail::ScaledFloats to_floats(std::span<const Number> numbers) {
  detail::ScaledFloats floats{detail::HostArray<float>(numbers.size())};
  if constexpr (std::is_same_v<Number, double>)
    floats.unit = detail::unit_for(largest_finite(numbers));
  const auto scale = static_cast<Number>(1 / floats.unit);
  std::ranges::transform(numbers, floats.values.span().begin(),
                         [&](Number number) { return static_cast<float>(number * scale); });
  return floats;
}

detail::ScaledFloats evaluate(const Grid& grid, Centering centering,
                              const std::function<Point(const Point&)>& velocity) {
  const auto shape = detail::sample_shape(grid, centering);
  const auto index = [&](std::size_t axis, std::size_t i) {
    const bool centred = centering == Centering::cells && grid.shape[axis] > 1;
    return static_cast<double>(i) + (centred ? 0.5 : 0);
  };
  detail::HostArray<double> values(3 * shape[0] * shape[1] * shape[2]);
  auto next = values.span().begin();
  for (std::size_t k = 0; k < shape[2]; ++k) {
    for (std::size_t j = 0; j < shape[1]; ++j) {
      for (std::size_t i = 0; i < shape[0]; ++i) {
        const Point position = grid.position({index(0, i), index(1, j), index(2, k)});
        next = std::ranges::copy(velocity(position), next).out;
      }
    }
  }
  return to_floats<double>(values.span());
}

}  // namespace

double detail::unit_for(double largest) {
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  return std::abs(exponent) < 60 ? 1 : std::ldexp(1.0, std::max(exponent, -1000));
}

VectorField detail::FieldAccess::make(const Grid& grid, Centering centering,
                                      ScaledFloats components) {
  const std::size_t count = sample_count(grid, centering);
  if (components.values.size() != 3 * count) {
    throw InputError(fmt::format(
        "a grid of {} {} needs {} numbers, three for each vector, but {} were given",
        fmt::join(sample_shape(grid, centering), " x "),
        centering == Centering::cells ? "cells" : "points", 3 * count, components.values.size()));
  }
  const float largest = largest_finite<float>(components.values.span());
  const bool has_invalid = !all_finite(components.values.span());
  std::ranges::fill(components.values.extend(FieldData::padding), 0.0F);
  return VectorField(std::make_shared<FieldData>(
      FieldData{grid, centering, std::move(components), largest, has_invalid}));
}

VectorField detail::FieldAccess::with_array(VectorField field, FieldArray array) {
  const std::size_t count = sample_count(field.grid(), array.centering);
  if (array.components == 0 || array.values.size() / array.components != count ||
      array.values.size() % array.components != 0) {
    throw InputError(fmt::format("the array '{}' has {} numbers; it needs {} for each of {} {}",
                                 array.name, array.values.size(),
                                 std::max<std::size_t>(array.components, 1), count,
                                 array.centering == Centering::cells ? "cells" : "points"));
  }
  std::erase_if(field.arrays_, [&](const auto& held) { return held->name == array.name; });
  field.arrays_.push_back(std::make_shared<FieldArray>(std::move(array)));
  return field;
}

VectorField::VectorField(std::shared_ptr<const detail::FieldData> data) : data_(std::move(data)) {}

VectorField::VectorField(const Grid& grid, std::span<const float> xyz, Centering centering)
    : VectorField(detail::FieldAccess::make(grid, centering, to_floats(xyz))) {}

VectorField::VectorField(const Grid& grid, std::span<const double> xyz, Centering centering)
    : VectorField(detail::FieldAccess::make(grid, centering, to_floats(xyz))) {}

VectorField::VectorField(const Grid& grid, const std::function<Point(const Point&)>& velocity,
                         Centering centering)
    : VectorField(detail::FieldAccess::make(grid, centering, evaluate(grid, centering, velocity))) {
}

VectorField VectorField::with_array(std::string name, std::span<const float> values,
                                    std::size_t components, Centering centering) const {
  return detail::FieldAccess::with_array(
      *this, {std::move(name), components, centering, to_floats(values).values});
}

const Grid& VectorField::grid() const { return data_->grid; }
Centering VectorField::centering() const { return data_->centering; }

std::array<std::size_t, 3> VectorField::shape() const {
  return detail::sample_shape(grid(), centering());
}

Point VectorField::at(std::size_t i, std::size_t j, std::size_t k) const {
  const auto [nx, ny, nz] = shape();
  if (i >= nx || j >= ny || k >= nz) {
    throw InputError(fmt::format("there is no vector ({}, {}, {}) in a field of {} x {} x {}", i, j,
                                 k, nx, ny, nz));
  }
  const auto stored = data_->components.values.span().subspan(3 * (i + nx * (j + ny * k)));
  const double unit = data_->components.unit;
  return {stored[0] * unit, stored[1] * unit, stored[2] * unit};
}

}  // namespace clabi
