#include "io/variables/roles.hpp"

#include <algorithm>
#include <set>

#include "io/fields/udunits.hpp"
#include "io/fields/vector_candidates.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool is_listed(std::string_view word, std::string_view list) {
  return !word.empty() && contains(list, " " + std::string(word) + " ");
}

/// The words of a name, in lower case and without digits.
std::vector<std::string> words_in(std::string_view name) {
  const std::string leaf = lower_case(leaf_of(name));
  std::vector<std::string> words;
  for (const std::string_view word : split(leaf, "_ -.0123456789")) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

Role role_of_word(std::string_view word) {
  if (is_listed(word,
                " x lon long longitude lons lonc rlon xlong easting xc xs xcoord "
                "xcoordinates coordinatex projx ")) {
    return Role::x;
  }
  if (is_listed(word,
                " y lat latitude lats latc rlat xlat northing yc ys ycoord ycoordinates "
                "coordinatey projy ")) {
    return Role::y;
  }
  if (is_listed(word, " z zc zs zcoord zcoordinates coordinatez ")) return Role::z;
  return is_listed(word, " t time times ") ? Role::other : Role::unknown;
}

/// Dimensions are named more freely than variables of coordinates can be.
Role role_of_dimension_word(std::string_view word) {
  if (is_listed(word, " nx nlon west xi xt xu xh xq xf xm xdim i ni ")) return Role::x;
  if (is_listed(word, " ny nlat south eta yt yu yv yh yq yf ym ydim j nj ")) return Role::y;
  if (is_listed(word,
                " nz nlev bottom zt zu zw zh zl zf zm zdim k nk lev level levels plev depth "
                "deptht depthu depthv depthw height altitude alt pressure isobaric sigma "
                "siglay layer s ")) {
    return Role::z;
  }
  if (is_listed(word,
                " nt mt date day month year step frame record snapshot member ensemble ens "
                "realization number expver ")) {
    return Role::other;
  }
  return role_of_word(word);
}

/// "degrees_east" and "degreeE" are x.
Role role_of_degrees(const Variable& variable) {
  std::string unit = lower_case(variable.attributes.text("units"));
  std::erase_if(unit, [](char c) { return c == '_' || c == ' '; });
  if (is_listed(unit, " degreeseast degreeeast degreese degreee degreeswest ")) return Role::x;
  return is_listed(unit, " degreesnorth degreenorth degreesn degreen degreessouth ")
             ? Role::y
             : Role::unknown;
}

Role declared_role(const Variable& variable) {
  const VariableAttributes& attributes = variable.attributes;
  for (const char* key : {"axis", "cartesian_axis"}) {
    const std::string axis = lower_case(attributes.text(key));
    if (is_listed(axis, " x y z t ")) return role_of_word(axis);
  }
  const std::string name = lower_case(attributes.text("standard_name"));
  if (is_listed(name, " longitude grid_longitude ") || name.starts_with("projection_x_"))
    return Role::x;
  if (is_listed(name, " latitude grid_latitude ") || name.starts_with("projection_y_"))
    return Role::y;
  if (is_listed(name, " time realization forecast_period ")) return Role::other;
  if (contains(attributes.text("units"), " since ")) return Role::other;
  return role_of_degrees(variable);
}

Role role_by_number(std::string_view name) {
  const std::string leaf = lower_case(leaf_of(name));
  return leaf == "x1" ? Role::x : leaf == "x2" ? Role::y : leaf == "x3" ? Role::z : Role::unknown;
}

}  // namespace

void declare_numbered_axes(VariableFile& file) {
  std::set<std::string> names;
  for (const Variable& variable : file.variables) {
    names.insert(lower_case(leaf_of(variable.name)));
    for (const Dimension& d : variable.dimensions) names.insert(lower_case(leaf_of(d.name)));
  }
  // Beside y1 and y2, they are the x of two grids.
  file.numbers_its_axes = names.contains("x1") && names.contains("x2") && !names.contains("y") &&
                          !names.contains("y1") && !names.contains("y2");
  for (Variable& variable : file.variables) {
    const Role role = file.numbers_its_axes ? role_by_number(variable.name) : Role::unknown;
    if (role == Role::unknown) continue;
    variable.attributes.try_emplace(
        "axis", AttributeValue{{std::string(1, "xyz"[static_cast<int>(role)])}});
  }
}

Role role_of(const VariableFile& file, const Dimension& dimension) {
  if (const Variable* own = own_variable(file, dimension)) {
    if (const Role role = declared_role(*own); role != Role::unknown) return role;
    if (is_vertical(*own)) return Role::z;
    if (is_unit_like(unit_of(own), "s")) return Role::other;
  }
  if (is_complex_pair(dimension)) return Role::other;
  if (const Role role = role_by_number(dimension.name); file.numbers_its_axes && is_spatial(role))
    return role;
  for (const std::string& word : words_in(dimension.name)) {
    if (const Role role = role_of_dimension_word(word); role != Role::unknown) return role;
  }
  return Role::unknown;
}

Role role_of(const Variable& variable) {
  if (const Role role = declared_role(variable); role != Role::unknown) return role;
  std::vector<std::string> words = words_in(variable.name);
  std::erase_if(words, [](const std::string& word) {
    return is_listed(word,
                     " coord coords coordinate coordinates grid mesh axis nav pos position "
                     "center centre centers centres d ");
  });
  const std::string group = group_of(variable.name);
  const bool is_component = variable.dimensions.size() > 1 &&
                            groups_components(leaf_of(group.substr(0, group.size() - 1)));
  return words.size() == 1 && !is_component ? role_of_word(words.front()) : Role::unknown;
}

bool is_vertical(const Variable& coordinate) {
  const VariableAttributes& attributes = coordinate.attributes;
  const std::string name = lower_case(attributes.text("standard_name"));
  return declared_role(coordinate) == Role::z ||
         is_listed(lower_case(attributes.text("positive")), " up down ") ||
         is_listed(name, " depth height altitude air_pressure model_level_number ") ||
         attributes.contains("formula_terms") || is_unit_like(unit_of(&coordinate), "Pa");
}

std::vector<const Variable*> auxiliary_coordinates(const VariableFile& file,
                                                   const Variable& variable) {
  std::vector<const Variable*> found;
  const std::string names = variable.attributes.text("coordinates");
  for (const std::string_view name : split(names, " ,\t\n")) {
    if (const Variable* named = file.find_from(variable, name)) found.push_back(named);
  }
  return found;
}

bool is_index(const Variable& variable) {
  const std::string unit = variable.attributes.text("units");
  return unit == "1" || (unit.empty() && variable.type.sort != NumberType::Sort::floating);
}

bool is_complex_pair(const Dimension& dimension) {
  const std::string name = lower_case(leaf_of(dimension.name));
  return dimension.size == 2 && (contains(name, "complex") || is_listed(name, " ri reim re_im "));
}

bool is_geographic(const Variable& variable) {
  if (role_of_degrees(variable) != Role::unknown) return true;
  const std::string unit = lower_case(variable.attributes.text("units"));
  const std::string name = leaf_of(variable.name) + " " + variable.attributes.text("standard_name");
  const auto is_lon_or_lat = [&](const std::string& word) {
    if (!contains(word, "lon") && !contains(word, "lat")) return false;
    // With no unit to go by, "along" and "lateral" are neither.
    return !unit.empty() || word.size() <= 4 || role_of_word(word) != Role::unknown;
  };
  return (unit.empty() || unit.starts_with("deg")) &&
         std::ranges::any_of(words_in(name), is_lon_or_lat);
}

const Variable* own_variable(const VariableFile& file, const Dimension& dimension) {
  const Variable* variable = file.find(dimension.name);
  return variable != nullptr && variable->dimensions.size() == 1 ? variable : nullptr;
}

std::optional<std::size_t> component_dimension(const VariableFile& file, const Variable& variable) {
  const std::vector<Dimension>& all = variable.dimensions;
  const auto could_be = [&](std::size_t d) {
    return (all[d].size == 2 || all[d].size == 3) && role_of(file, all[d]) == Role::unknown;
  };
  for (std::size_t d = 0; d < all.size(); ++d) {
    const std::string name = lower_case(leaf_of(all[d].name));
    const bool is_named_so = contains(name, "comp") || contains(name, "vec") ||
                             is_listed(name, " xyz uvw uv xy c dim dims ndim axis direction ");
    if (is_named_so && could_be(d)) return d;
  }
  if (all.size() < 2) return std::nullopt;
  if (all.size() == 2) return all[0].size > 3 && could_be(1) ? std::optional(1) : std::nullopt;
  const auto has = [&](Role role) {
    return std::ranges::any_of(all, [&](const Dimension& d) { return role_of(file, d) == role; });
  };
  // Components may be numbered by a variable, if the grid's axes are known to be elsewhere.
  const auto is_no_axis = [&](std::size_t d) {
    const Variable* own = own_variable(file, all[d]);
    return own == nullptr || (!own->attributes.contains("units") && has(Role::x) && has(Role::y) &&
                              (has(Role::z) || d + 1 == all.size()));
  };
  // The second place is for a series in time.
  for (const std::size_t d :
       {all.size() - 1, std::size_t{0}, std::size_t{all.size() > 3 ? 1U : 0U}}) {
    if (could_be(d) && is_no_axis(d)) return d;
  }
  return std::nullopt;
}

bool is_same(const Dimension& one, const Dimension& other) {
  return one.size == other.size &&
         (one.name.empty() || other.name.empty() || one.name == other.name);
}

}  // namespace clabi::detail
