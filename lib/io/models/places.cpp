#include "io/models/places.hpp"

#include <algorithm>
#include <cmath>

#include "field/curved/coordinate_systems.hpp"
#include "io/models/sphere_lattice.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::vector<Dimension> dimensions_in_space(const VariableFile& file, const Variable& variable) {
  std::vector<Dimension> found = variable.dimensions;
  std::erase_if(found, [&](const Dimension& d) {
    return d.size < 2 || d.name.empty() || role_of(file, d) == Role::other;
  });
  return found;
}

bool has_dimension(const Variable& variable, const Dimension& dimension) {
  return std::ranges::any_of(variable.dimensions,
                             [&](const Dimension& own) { return is_same(own, dimension); });
}

/// What is left of the name of a longitude or a latitude, as "_u" of "lon_u".
std::string point_kind_in(const Variable& variable) {
  std::string name = lower_case(variable.name);
  for (const std::string_view word :
       {"longitude", "latitude", "long", "lon", "glam", "gphi", "lat", "x", "y"}) {
    if (const std::size_t at = name.rfind(word); at != std::string::npos)
      return name.erase(at, word.size());
  }
  return name;
}

std::optional<Places> as_places(const VariableFile& file, const Variable* lon,
                                const Variable* lat) {
  if (lon == nullptr || lat == nullptr) return std::nullopt;
  const std::vector<Dimension> of_lon = dimensions_in_space(file, *lon);
  const std::vector<Dimension> of_lat = dimensions_in_space(file, *lat);
  if (of_lon.size() == 1 && of_lat.size() == 1 && of_lon[0].name != of_lat[0].name)
    return Places{lon, lat, {of_lon[0], of_lat[0]}, true};
  if (of_lon.size() != 2 || !std::ranges::is_permutation(of_lon, of_lat, is_same))
    return std::nullopt;
  return Places{lon, lat, plane_of(file, *lon).value_or(ModelPlane{})};
}

/// The first longitude and the first latitude among some variables, if they suit `user`.
std::optional<Places> places_among(const VariableFile& file, std::vector<const Variable*> some,
                                   const Variable& user, std::size_t rank) {
  std::erase_if(some, [&](const Variable* variable) {
    return variable == nullptr || dimensions_in_space(file, *variable).size() != rank;
  });
  const auto first = [&](Role role) {
    const auto found = std::ranges::find_if(
        some, [&](const Variable* variable) { return is_on_globe_along(*variable, role); });
    return found == some.end() ? nullptr : *found;
  };
  std::optional<Places> places = as_places(file, first(Role::x), first(Role::y));
  if (places && has_dimension(user, places->plane.i) && has_dimension(user, places->plane.j))
    return places;
  return std::nullopt;
}

}  // namespace

bool is_on_globe_along(const Variable& variable, Role role) {
  const std::string name = lower_case(leaf_of(variable.name));
  // NEMO's mesh_mask gives its coordinates no attributes.
  if (name.starts_with("glam")) return role == Role::x;
  if (name.starts_with("gphi")) return role == Role::y;
  if (variable.attributes.text("standard_name").starts_with("grid_") || name.ends_with("rlon") ||
      name.ends_with("rlat") || !is_geographic(variable)) {
    return false;
  }
  const Role declared = role_of(variable);
  if (declared != Role::unknown) return declared == role;
  return contains(name, role == Role::x ? "lon" : "lat");
}

std::optional<ModelPlane> plane_of(const VariableFile& file, const Variable& variable) {
  const std::vector<Dimension> all = dimensions_in_space(file, variable);
  if (all.size() < 2) return std::nullopt;
  ModelPlane plane{all.end()[-1], all.end()[-2]};
  if (role_of(file, plane.i) == Role::y || role_of(file, plane.j) == Role::x)
    std::swap(plane.i, plane.j);
  return plane;
}

std::vector<Places> all_places(const VariableFile& file) {
  std::array<std::vector<const Variable*>, 2> along;
  for (const Variable& variable : file.variables) {
    for (std::size_t axis = 0; axis < 2 && variable.dimensions.size() > 1; ++axis) {
      if (is_on_globe_along(variable, static_cast<Role>(axis))) along[axis].push_back(&variable);
    }
  }
  std::vector<Places> found;
  for (const Variable* lon : along[0]) {
    for (const Variable* lat : along[1]) {
      if (along[0].size() * along[1].size() > 1 && point_kind_in(*lon) != point_kind_in(*lat))
        continue;
      const std::optional<Places> places = as_places(file, lon, lat);
      if (places && !places->are_lists) found.push_back(*places);
    }
  }
  return found;
}

std::optional<Places> places_of(ModelSource& source, const Variable& variable) {
  const VariableFile& file = source.file();
  std::vector<const Variable*> named = auxiliary_coordinates(file, variable);
  if (auto places = places_among(file, named, variable, 2)) return places;
  std::vector<Places> fitting = all_places(file);
  std::erase_if(fitting, [&](const Places& places) {
    return !has_dimension(variable, places.plane.i) || !has_dimension(variable, places.plane.j);
  });
  if (fitting.size() > 1) {
    source.say(warning("coordinates_guessed",
                       "{} is taken to lie at {} and {}, though {} would fit too; its attribute "
                       "coordinates would settle that",
                       quote(variable.name), quote(fitting[0].lon->name),
                       quote(fitting[0].lat->name), quote(fitting[1].lon->name)));
  }
  if (!fitting.empty()) return fitting.front();
  for (const Dimension& d : variable.dimensions) named.push_back(own_variable(file, d));
  return places_among(file, named, variable, 1);
}

std::optional<Sheet<Point>> read_places(ModelSource& source, const Places& places) {
  const Dimension& along_i = places.plane.i;
  const Dimension& along_j = places.plane.j;
  const auto degrees_in = [&](const Variable& variable, const Dimension& own) {
    const auto kept = places.are_lists ? std::vector{own} : std::vector{along_i, along_j};
    return source.slab_of(variable, kept) ? source.values_of(variable, kept)
                                          : std::vector<double>{};
  };
  const std::vector<double> lon = degrees_in(*places.lon, along_i);
  const std::vector<double> lat = degrees_in(*places.lat, along_j);
  if (lon.empty() || lat.empty()) return std::nullopt;
  // Opening checks the declared size, before the points take memory for it.
  if (places.are_lists) source.file().open(source.u(), (lon.size() - 1) * (lat.size() - 1), 0);
  const auto at = [&](std::size_t i, std::size_t j) {
    const std::size_t point = i + along_i.size * j;
    return places.are_lists ? Point{lon[i], lat[j], 0} : Point{lon[point], lat[point], 0};
  };
  std::size_t placed = 0;
  std::size_t beyond_poles = 0;
  Sheet<Point> points = sheet_of(along_i.size, along_j.size, [&](std::size_t i, std::size_t j) {
    const Point p = at(i, j);
    // NEMO writes 0 or -1 for both where no processor had any sea.
    const bool is_blank = p[0] == p[1] && (p == at(i > 0 ? i - 1 : 1, j) ||
                                           (i + 1 < along_i.size && p == at(i + 1, j)));
    if (std::abs(p[1]) > 90.001 && std::abs(p[1]) < 1e9) ++beyond_poles;
    if (is_blank || !(std::abs(p[0]) < 1e9 && std::abs(p[1]) <= 90.001))
      return Point{NAN, NAN, NAN};
    ++placed;
    return basis_at(Coordinates::lonlat, p)[2];
  });
  if (placed < 4 || beyond_poles > 0) return std::nullopt;
  return points;
}

bool are_same_places(ModelSource& source, const Places& one, const Places& other) {
  const std::optional<Sheet<Point>> first = read_places(source, one);
  const std::optional<Sheet<Point>> second = read_places(source, other);
  return first && second && is_near_offset(index_offset(*first, *second), 0, 0);
}

}  // namespace clabi::detail
