// Both components lie at the points of a curvilinear, projected or rotated grid.

#include <algorithm>

#include "field/curved/coordinate_systems.hpp"
#include "field/point_arithmetic.hpp"
#include "io/models/frames.hpp"
#include "io/models/readers.hpp"
#include "io/models/sphere_lattice.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Whether longitude and latitude each change along one index alone.
bool is_rectilinear_on_globe(ModelSource& source, const Places& places) {
  try {
    for (const Variable* variable : {places.lon, places.lat}) {
      const auto slab = source.slab_of(*variable, {places.plane.i, places.plane.j});
      if (slab) read_mesh_coordinates(source.file(), *variable, *slab);
    }
  } catch (const InputError&) {
    return false;
  }
  return true;
}

/// A rectilinear grid is faster than a mesh, and has volumes. So the grid's own axes are used
/// wherever they give the right lines, or the options speak of them.
bool keeps_own_axes(ModelSource& source, const Places& places, ComponentFrame frame,
                    const ReadOptions& options) {
  const VariableFile& file = source.file();
  const Variable* x = own_variable(file, places.plane.i);
  const bool has_axes = x != nullptr && !is_index(*x);
  if (has_axes && !options.coordinates && (options.vector_scale != 1 || options.vectors.size() > 2))
    return true;
  const bool is_rectilinear = is_rectilinear_on_globe(source, places);
  if (!is_projected(file, places.plane.i))
    return is_rectilinear && (!has_axes || is_on_globe_along(*x, Role::x));
  const bool follows_compass = frame == ComponentFrame::compass || frame == ComponentFrame::zonal;
  return !options.coordinates && (is_rectilinear || !follows_compass);
}

void turn_to_compass(const Sheet<Point>& points, const std::array<double, 2>& senses,
                     Sheet<double>& u, Sheet<double>& v) {
  using namespace point_arithmetic;
  for (std::size_t j = 0; j < points.nj; ++j) {
    for (std::size_t i = 0; i < points.ni; ++i) {
      const auto [along_i, along_j] = steps_at(points, i, j);
      const Point vector = senses[0] * u(i, j) / norm(along_i) * along_i +
                           senses[1] * v(i, j) / norm(along_j) * along_j;
      const Matrix basis =
          basis_at(Coordinates::lonlat, from_cartesian(Coordinates::lonlat, points(i, j)));
      u(i, j) = dot(vector, basis[0]);
      v(i, j) = dot(vector, basis[1]);
    }
  }
}

void tell_of_frame(ModelSource& source, ComponentFrame frame, const Sheet<Point>& points) {
  if (frame == ComponentFrame::compass || !is_turned(points)) return;
  const std::string names = quote(source.u().name) + " and " + quote(source.v().name);
  if (frame == ComponentFrame::grid) {
    return source.say(
        note("components_turned", "{} follow the grid, and are turned to east and north", names));
  }
  source.say(warning("component_frame_guessed",
                     "the file does not say whether {} follow the grid or the compass, and they "
                     "are taken to follow the {}; a standard_name such as x_wind or eastward_wind "
                     "would settle that",
                     names, frame == ComponentFrame::zonal ? "compass" : "grid"));
}

/// With `columns` one more than the sheet has, the first column is repeated at the end.
template <class Value>
Sheet<Value> with_columns(const Sheet<Value>& sheet, std::size_t columns) {
  return sheet_of(columns, sheet.nj,
                  [&](std::size_t i, std::size_t j) { return sheet(i % sheet.ni, j); });
}

}  // namespace

bool read_collocated(ModelSource& source, const Places& places, const ReadOptions& options) {
  const ModelPlane& plane = places.plane;
  const ComponentFrame frame = frame_of(source.file(), source.u());
  if (places.are_lists || !source.slab_of(source.v(), {plane.i, plane.j}) ||
      keeps_own_axes(source, places, frame, options)) {
    return false;
  }
  const std::optional<Sheet<Point>> points = read_places(source, places);
  if (!points) return false;
  const std::size_t columns = points->ni + (lacks_seam(*points) ? 1 : 0);
  source.blocks = {block_in_degrees(with_columns(*points, columns))};
  source.declared = Coordinates::lonlat;

  Sheet<double> u = source.sheet_in(source.u(), plane);
  Sheet<double> v = source.sheet_in(source.v(), plane);
  if (frame == ComponentFrame::grid || frame == ComponentFrame::unknown)
    turn_to_compass(*points, component_senses(source, *points, plane), u, v);
  tell_of_frame(source, frame, *points);
  if (contains(source.u().attributes.text("standard_name"), "westward"))
    source.axis_factors[0] = -1;
  if (contains(source.v().attributes.text("standard_name"), "southward"))
    source.axis_factors[1] = -1;
  source.add_component(source.u(), Centering::points, with_columns(u, columns).values);
  source.add_component(source.v(), Centering::points, with_columns(v, columns).values);

  const bool is_wind = contains(lower_case(source.u().name), "wind");
  for (const Variable& variable : source.file().variables) {
    if (&variable == &source.u() || &variable == &source.v() ||
        !source.slab_of(variable, {plane.i, plane.j})) {
      continue;
    }
    source.add_array(variable, Centering::points, [&source, &variable, plane, columns] {
      return with_columns(source.sheet_in(variable, plane), columns).values;
    });
    if (is_sea_mask(variable) && !is_wind)
      source.masks.push_back({variable.name, marks_land, "is 0"});
  }
  return true;
}

}  // namespace clabi::detail
