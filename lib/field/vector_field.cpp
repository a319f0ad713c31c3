#include "clabi/field/vector_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/storage.hpp"
#include "field/view_reader.hpp"
#include "support/message.hpp"

namespace clabi {
namespace {

template <class Number>
detail::ScaledFloats to_floats(std::span<const Number> numbers) {
  detail::ScaledFloats floats{detail::HostArray<float>(numbers.size())};
  if constexpr (std::is_same_v<Number, double>)
    floats.unit = detail::unit_for(detail::largest_finite(numbers));
  const auto scale = static_cast<Number>(1 / floats.unit);
  std::ranges::transform(numbers, floats.values.span().begin(),
                         [&](Number number) { return static_cast<float>(number * scale); });
  return floats;
}

detail::ScaledFloats evaluate(std::vector<Point> positions,
                              const std::function<Point(const Point&)>& velocity) {
  std::ranges::transform(positions, positions.begin(), velocity);
  return to_floats<double>({positions[0].data(), 3 * positions.size()});
}

void require_vectors(const detail::Support& support, Centering centering, std::size_t given) {
  const std::size_t count = detail::sample_count(support, centering);
  if (given == 3 * count) return;
  throw InputError(detail::failure(
      "size_mismatch", "a {} of {} {} needs {} numbers, three for each vector, but {} were given",
      support.mesh ? "mesh" : "grid",
      support.mesh ? fmt::to_string(count)
                   : fmt::to_string(fmt::join(detail::sample_shape(support, centering), " x ")),
      centering == Centering::cells ? "cells" : "points", 3 * count, given));
}

template <class Number>
std::array<ArrayView, 3> interleaved(const detail::Support& support, Centering centering,
                                     std::span<const Number> xyz) {
  require_vectors(support, centering, xyz.size());
  return PointsView(xyz).coordinates;
}

VectorField view_on(const detail::Support& support, const std::array<ArrayView, 3>& components,
                    Centering centering, std::shared_ptr<const void> owner) {
  return detail::FieldAccess::make(
      support, centering,
      std::make_shared<detail::ViewReader>(components, detail::sample_shape(support, centering),
                                           std::move(owner)));
}

}  // namespace

std::array<std::size_t, 3> detail::sample_shape(const Support& support, Centering centering) {
  return support.mesh ? MeshData::of(*support.mesh).shape(centering)
                      : sample_shape(support.grid, centering);
}

std::vector<Point> detail::positions_on(const Grid& grid, Centering centering) {
  const auto shape = sample_shape(grid, centering);
  const auto index = [&](std::size_t axis, std::size_t i) {
    const bool centred = centering == Centering::cells && grid.shape[axis] > 1;
    return static_cast<double>(i) + (centred ? 0.5 : 0);
  };
  std::vector<Point> all;
  all.reserve(shape[0] * shape[1] * shape[2]);
  for (std::size_t k = 0; k < shape[2]; ++k) {
    for (std::size_t j = 0; j < shape[1]; ++j) {
      for (std::size_t i = 0; i < shape[0]; ++i)
        all.push_back(grid.position({index(0, i), index(1, j), index(2, k)}));
    }
  }
  return all;
}

std::size_t detail::sample_count(const Support& support, Centering centering) {
  const auto [nx, ny, nz] = sample_shape(support, centering);
  return nx * ny * nz;
}

VectorField detail::FieldAccess::make(const Support& support, Centering centering,
                                      ScaledFloats components) {
  require_vectors(support, centering, components.values.size());
  const FloatSurvey survey = survey_many_floats(components.values.span());
  std::ranges::fill(components.values.extend(FieldData::padding), 0.0F);
  return VectorField(
      std::make_shared<FieldData>(FieldData{support, centering, std::move(components), survey}));
}

VectorField detail::FieldAccess::make(const Support& support, Centering centering,
                                      std::shared_ptr<const RegionReader> reader) {
  sample_shape(support, centering);
  return VectorField(
      std::make_shared<FieldData>(FieldData{support, centering, {}, {}, std::move(reader)}));
}

VectorField detail::FieldAccess::with_array(VectorField field, FieldArray array) {
  const std::size_t count = sample_count(data(field), array.centering);
  const std::size_t size = array.reader ? count * array.components : array.values.size();
  if (array.components == 0 || size / array.components != count || size % array.components != 0) {
    throw InputError(detail::failure(
        "size_mismatch", "the array '{}' has {} numbers; it needs {} for each of {} {}", array.name,
        array.values.size(), std::max<std::size_t>(array.components, 1), count,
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
    : VectorField(detail::FieldAccess::make(
          grid, centering, evaluate(detail::positions_on(grid, centering), velocity))) {}

VectorField VectorField::view(const Grid& grid, const std::array<ArrayView, 3>& components,
                              Centering centering, std::shared_ptr<const void> owner) {
  return view_on(grid, components, centering, std::move(owner));
}

VectorField VectorField::view(const Grid& grid, std::span<const float> xyz, Centering centering,
                              std::shared_ptr<const void> owner) {
  return view(grid, interleaved(grid, centering, xyz), centering, std::move(owner));
}

VectorField VectorField::view(const Grid& grid, std::span<const double> xyz, Centering centering,
                              std::shared_ptr<const void> owner) {
  return view(grid, interleaved(grid, centering, xyz), centering, std::move(owner));
}

VectorField::VectorField(const Mesh& mesh, std::span<const float> xyz, Centering centering)
    : VectorField(detail::FieldAccess::make(mesh, centering, to_floats(xyz))) {}

VectorField::VectorField(const Mesh& mesh, std::span<const double> xyz, Centering centering)
    : VectorField(detail::FieldAccess::make(mesh, centering, to_floats(xyz))) {}

VectorField::VectorField(const Mesh& mesh, const std::function<Point(const Point&)>& velocity,
                         Centering centering)
    : VectorField(detail::FieldAccess::make(
          mesh, centering, evaluate(detail::MeshData::of(mesh).positions(centering), velocity))) {}

VectorField VectorField::view(const Mesh& mesh, const std::array<ArrayView, 3>& components,
                              Centering centering, std::shared_ptr<const void> owner) {
  return view_on(mesh, components, centering, std::move(owner));
}

VectorField VectorField::view(const Mesh& mesh, std::span<const float> xyz, Centering centering,
                              std::shared_ptr<const void> owner) {
  return view(mesh, interleaved(mesh, centering, xyz), centering, std::move(owner));
}

VectorField VectorField::view(const Mesh& mesh, std::span<const double> xyz, Centering centering,
                              std::shared_ptr<const void> owner) {
  return view(mesh, interleaved(mesh, centering, xyz), centering, std::move(owner));
}

VectorField VectorField::with_view(std::string name, const std::vector<ArrayView>& components,
                                   Centering centering, std::shared_ptr<const void> owner) const {
  auto reader = std::make_shared<detail::ViewReader>(
      components, detail::sample_shape(*data_, centering), std::move(owner));
  return detail::FieldAccess::with_array(
      *this, {std::move(name), components.size(), centering, {}, std::move(reader)});
}

VectorField VectorField::with_array(std::string name, std::span<const float> values,
                                    std::size_t components, Centering centering) const {
  return detail::FieldAccess::with_array(
      *this, {std::move(name), components, centering, to_floats(values).values});
}

const Mesh* VectorField::mesh() const { return data_->mesh ? &*data_->mesh : nullptr; }

const Grid& VectorField::grid() const {
  if (data_->mesh) {
    throw InputError(
        detail::failure("not_a_grid", "the field is on a mesh, so it has no Grid; ask for mesh()"));
  }
  return data_->grid;
}

Box VectorField::bounds() const {
  return data_->mesh ? data_->mesh->bounds() : detail::bounds_in(coordinates(), grid());
}

Centering VectorField::centering() const { return data_->centering; }

std::array<std::size_t, 3> VectorField::shape() const {
  return detail::sample_shape(*data_, centering());
}

Point VectorField::at(std::size_t i, std::size_t j, std::size_t k) const {
  const auto [nx, ny, nz] = shape();
  if (i >= nx || j >= ny || k >= nz) {
    throw InputError(detail::failure("out_of_range",
                                     "there is no vector ({}, {}, {}) in a field of {} x {} x {}",
                                     i, j, k, nx, ny, nz));
  }
  if (data_->reader) {
    const detail::Region one{{i, j, k}, {1, 1, 1}};
    std::array<float, 3> vector{};
    const double unit = detail::unit_for(data_->reader->read(one, 1, vector));
    if (unit != 1) data_->reader->read(one, unit, vector);
    return {vector[0] * unit, vector[1] * unit, vector[2] * unit};
  }
  const auto stored = data_->components.values.span().subspan(3 * (i + nx * (j + ny * k)));
  const double unit = data_->components.unit;
  return {stored[0] * unit, stored[1] * unit, stored[2] * unit};
}

}  // namespace clabi
