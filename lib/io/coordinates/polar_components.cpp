#include "io/coordinates/polar_components.hpp"

#include <set>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/mesh/mesh_data.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/recipe.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// Gives 3 for a mark that the system does not have.
std::size_t place_of_mark(Mark mark, const PolarAxes& axes) {
  const bool is_spherical = axes.system == Coordinates::spherical;
  switch (mark) {
    case Mark::r: return 0;
    case Mark::theta: return is_spherical && axes.is_swapped ? 2 : 1;
    case Mark::phi: return is_spherical && !axes.is_swapped ? 2 : 1;
    case Mark::north: return is_spherical ? 1 : 3;
    case Mark::east: return azimuth_axis(axes.system);
    case Mark::up: return is_spherical ? 0 : 2;
    default: return is_spherical ? 3 : 2;
  }
}

/// `places` has an axis for each component, as stored.
void set_component_places(FieldSource& source, std::vector<std::size_t> places) {
  if (places.size() == 2) places.push_back(3 - places[0] - places[1]);
  source.component_order = {0, 1, 2};
  source.component_axes = {places[0], places[1], places[2]};
}

std::size_t count_from(Mark first, Mark mark) {
  return static_cast<std::size_t>(mark) - static_cast<std::size_t>(first);
}

/// The components follow the source's own axes, and keep any factors that those have.
void follow_source_axes(FieldSource& source, const std::vector<std::size_t>& chosen,
                        const ComponentMarks& marks, const PolarAxes& axes) {
  std::vector<std::size_t> places = Recipe::for_vectors(source, chosen, 1).places;
  if (marks.is_numbered() && !source.is_staggered) {
    places.clear();
    for (const Mark mark : marks.all) places.push_back(count_from(Mark::one, mark));
  }
  for (std::size_t& place : places) place = axes.places[place];
  set_component_places(source, places);
  const Point factors = source.axis_factors;
  for (std::size_t axis = 0; axis < 3; ++axis)
    source.axis_factors[axes.places[axis]] = factors[axis];
  if (axes.has_latitude) source.axis_factors[1] *= -1;
}

/// Replaces each vector by turn(position, vector).
template <class Turn>
VectorField with_turned_vectors(const VectorField& field, const Turn& turn) {
  const FieldData& data = FieldAccess::data(field);
  const Region all{{}, field.shape()};
  ScaledFloats floats{HostArray<float>(3 * all.size()), data.components.unit};
  const std::span<float> values = floats.values.span();
  vectors_of(field)->read(all, floats.unit, values);
  std::vector<Point> positions;
  if (data.mesh) positions = MeshData::of(*data.mesh).positions(data.centering);
  const auto position = [&](std::size_t i) {
    if (data.mesh) return positions[i];
    Point index{};
    for (std::size_t axis = 0; axis < 3; i /= all.count[axis++]) {
      const bool is_centred = data.centering == Centering::cells && data.grid.shape[axis] > 1;
      index[axis] = static_cast<double>(i % all.count[axis]) + (is_centred ? 0.5 : 0);
    }
    return data.grid.position(index);
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Point turned = turn(position(i), {values[3 * i], values[3 * i + 1], values[3 * i + 2]});
    for (std::size_t c = 0; c < 3; ++c) values[3 * i + c] = static_cast<float>(turned[c]);
  }
  Support support = data;
  support.lacks_component = false;
  VectorField result = FieldAccess::make(support, data.centering, std::move(floats));
  FieldAccess::share_arrays(result, field);
  return result;
}

}  // namespace

void place_polar_components(FieldSource& source, const std::vector<std::size_t>& chosen,
                            const ComponentMarks& marks, const PolarAxes& axes) {
  if (marks.all.empty() || marks.is_numbered() || marks.is_cartesian || source.is_staggered)
    return follow_source_axes(source, chosen, marks, axes);
  std::vector<std::size_t> places;
  for (const Mark mark : marks.all) places.push_back(place_of_mark(mark, axes));
  const std::set distinct(places.begin(), places.end());
  if (distinct.size() < places.size() || distinct.contains(3)) {
    const bool is_spherical = axes.system == Coordinates::spherical;
    throw InputError(failure(
        "components_mismatch",
        "the coordinates are {}, but the components that begin with {} are not along {}; name "
        "those that are with {}",
        is_spherical ? "spherical" : "cylindrical", quote(source.arrays[chosen.front()].name),
        is_spherical ? "r, theta and phi" : "r, phi and z", Option{"vectors"}));
  }
  set_component_places(source, places);
  source.axis_factors = {1, 1, 1};
  if (marks.has(Mark::north) || (axes.has_latitude && !axes.names_latitude)) {
    source.axis_factors[1] = -1;
  } else if (axes.names_latitude && distinct.contains(1)) {
    source.say(warning("component_axis_guessed",
                       "the grid has latitudes, but the component along theta is taken to point "
                       "south, as a colatitude grows; name it for lat if it points north"));
  }
}

void place_cartesian_components(FieldSource& source, const ComponentMarks& marks) {
  source.axis_factors = {1, 1, 1};
  source.component_axes = {0, 1, 2};
  if (!marks.has(Mark::x) && !marks.has(Mark::y)) return;
  std::vector<std::size_t> places;
  for (const Mark mark : marks.all) places.push_back(count_from(Mark::x, mark));
  set_component_places(source, places);
}

VectorField turned_onto_polar_axes(const VectorField& field, Coordinates system) {
  return with_turned_vectors(
      field, [&](const Point& at, const Point& v) { return Transform{basis_at(system, at)}(v); });
}

VectorField turned_into_cartesian(const VectorField& field, Coordinates system) {
  return with_turned_vectors(field, [&](const Point& at, const Point& v) {
    const Matrix basis = basis_at(system, from_cartesian(system, at));
    Point sum{};
    for (std::size_t c = 0; c < 3; ++c)
      sum[c] = v[0] * basis[0][c] + v[1] * basis[1][c] + v[2] * basis[2][c];
    return sum;
  });
}

}  // namespace clabi::detail
