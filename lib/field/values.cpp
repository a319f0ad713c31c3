// A field gives back its positions, its vectors and its arrays.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/array_info.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/point_arithmetic.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi {

std::vector<Point> VectorField::positions(Centering centering) const {
  if (data_->mesh) {
    const detail::MeshData& cells = detail::MeshData::of(*data_->mesh);
    std::vector<Point> all = cells.positions(centering, coordinates());
    for (const detail::BlockReader& block : cells.readers()) {
      for (std::size_t i = 0; centering == Centering::cells && i < block.cell_count(); ++i) {
        if (block.is_hidden(i)) all[block.first_cell() + i].fill(NAN);
      }
    }
    return all;
  }
  std::vector<Point> all = detail::positions_on(grid(), centering);
  if (detail::is_polar(coordinates())) {
    for (Point& position : all) position = detail::to_cartesian(coordinates(), position);
  }
  return all;
}

std::vector<Point> VectorField::vectors() const {
  if (data_->is_staggered) {
    throw InputError(detail::failure("staggered_components",
                                     "a staggered field has no whole vectors; sample it at the "
                                     "positions of its cells"));
  }
  const detail::Region whole{{}, shape()};
  const auto reader = detail::vectors_of(*this);
  std::vector<float> floats(3 * whole.size());
  const double unit = detail::unit_for(reader->read(whole, 1, floats));
  if (unit != 1) reader->read(whole, unit, floats);
  std::vector<Point> all(whole.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = {floats[3 * i] * unit, floats[3 * i + 1] * unit, floats[3 * i + 2] * unit};
  if (!detail::is_polar(coordinates())) return all;
  const std::vector<Point> places = detail::positions_on(grid(), centering());
  for (std::size_t i = 0; i < all.size(); ++i) {
    using namespace detail::point_arithmetic;
    const Matrix basis = detail::basis_at(coordinates(), places[i]);
    all[i] = all[i][0] * basis[0] + all[i][1] * basis[1] + all[i][2] * basis[2];
  }
  return all;
}

std::vector<ArrayInfo> VectorField::arrays() const {
  const auto& units = data_->unit_names.arrays;
  std::vector<ArrayInfo> all;
  for (const auto& array : arrays_) {
    all.push_back({array->name, array->components, array->centering});
    if (units.contains(array->name)) all.back().unit = units.at(array->name);
  }
  return all;
}

std::vector<float> VectorField::array(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& array : arrays_) {
    names.push_back(detail::printable(array->name));
    if (array->name != name) continue;
    const detail::Region whole{{}, detail::sample_shape(*data_, array->centering)};
    std::vector<float> values(array->components * whole.size());
    detail::values_of(*this, array)->read(whole, 1, values);
    return values;
  }
  throw InputError(detail::failure(
      "no_such_array", "the field has no array '{}', but {}; name it in {} when the field is read",
      detail::printable(name), names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")),
      Option{"arrays"}));
}

}  // namespace clabi
