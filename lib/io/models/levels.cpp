#include "io/models/levels.hpp"

#include <algorithm>
#include <cmath>

#include "io/fields/udunits.hpp"
#include "io/variables/positions.hpp"
#include "io/variables/roles.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The vertical coordinate of each level. Numbers of levels say nothing of where those are.
const Variable* level_coordinates(const VariableFile& file, const Dimension& levels) {
  const auto places_levels = [&](const Variable& variable) {
    const std::string name = variable.attributes.text("standard_name");
    return variable.dimensions.size() == 1 && variable.dimensions[0].name == levels.name &&
           variable.dimensions[0].size == levels.size && name != "model_level_number" &&
           (is_vertical(variable) ||
            (variable.name == levels.name && is_unit_like(unit_of(&variable), "m")));
  };
  const Variable* own = own_variable(file, levels);
  if (own != nullptr && places_levels(*own)) return own;
  const auto found = std::ranges::find_if(file.variables, places_levels);
  return found == file.variables.end() ? nullptr : &*found;
}

/// Pressure in air, and sigma as a part of it, are greatest at the ground.
bool is_greatest_at_surface(const Variable& coordinate) {
  const std::string name = lower_case(coordinate.attributes.text("standard_name") + " " +
                                      coordinate.attributes.text("long_name"));
  const std::string unit = lower_case(unit_of(&coordinate));
  if (contains(name, "sea") || contains(name, "ocean") || unit == "dbar" || unit == "decibar")
    return false;
  return is_unit_like(unit_of(&coordinate), "Pa") || contains(name, "atmosphere_sigma") ||
         (contains(name, "hybrid") && !contains(name, "height"));
}

}  // namespace

bool counts_levels(const VariableFile& file, const Dimension& dimension) {
  const Role role = role_of(file, dimension);
  const std::string name = lower_case(leaf_of(dimension.name));
  return role == Role::z ||
         (role == Role::unknown && (contains(name, "lay") || contains(name, "lev")));
}

std::optional<std::size_t> surface_level(VariableFile& file, const Dimension& levels) {
  // ROMS counts up from the sea's floor, WRF up from the ground and FVCOM down from the surface.
  const std::string name = lower_case(leaf_of(levels.name));
  if (name == "s_rho" || name == "s_w") return levels.size - 1;
  if (name.starts_with("bottom_top") || name == "siglay") return 0;
  const Variable* coordinate = level_coordinates(file, levels);
  if (coordinate == nullptr) return std::nullopt;
  const std::vector<double> values = read_coordinates(file, *coordinate);
  const double sign = is_greatest_at_surface(*coordinate) ? -1 : 1;
  const auto nearest = std::ranges::min_element(values, {}, [&](double value) {
    return std::isnan(value) ? HUGE_VAL : sign * std::abs(value);
  });
  return static_cast<std::size_t>(nearest - values.begin());
}

}  // namespace clabi::detail
