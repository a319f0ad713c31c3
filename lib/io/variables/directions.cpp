#include "io/variables/directions.hpp"

#include <algorithm>
#include <set>

#include "io/fields/recipe.hpp"
#include "io/fields/udunits.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// A direction on the earth: along x, y or z, and with a sign of 1 for east, north and up.
struct Heading {
  std::size_t axis = 0;
  /// 0 for a component that follows the grid's own axis, as x_wind does.
  int sign = 0;
};

constexpr std::array<std::array<std::string_view, 2>, 3> compass{
    {{"east", "west"}, {"north", "south"}, {"up", "down"}}};

/// The heading that a word of the compass gives, where `has_word` accepts it.
template <class Test>
std::optional<Heading> compass_heading(const Test& has_word) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (has_word(std::string(compass[axis][0]))) return Heading{axis, 1};
    if (has_word(std::string(compass[axis][1]))) return Heading{axis, -1};
  }
  return std::nullopt;
}

std::optional<Heading> heading_of_positive(const Variable& variable) {
  const std::string positive = lower_case(variable.attributes.text("positive"));
  return compass_heading([&](const std::string& way) { return positive.starts_with(way); });
}

/// Reads a standard name, or a variable's name that is built like one.
std::optional<Heading> heading_in_name(std::string_view standard_name) {
  const std::string name = "_" + lower_case(standard_name) + "_";
  // CF's older names for x_wind and y_wind are grid_eastward_wind and grid_northward_wind.
  if (contains(name, "_grid_eastward_")) return Heading{0, 0};
  if (contains(name, "_grid_northward_")) return Heading{1, 0};
  if (name == "_omega_" || name == "_lagrangian_tendency_of_air_pressure_" ||
      name.ends_with("_velocity_expressed_as_tendency_of_pressure_")) {
    return Heading{2, -1};
  }
  return compass_heading(
      [&](const std::string& way) { return contains(name, "_" + way + "ward_"); });
}

std::optional<Heading> heading_of_component(const Variable& variable) {
  const std::string standard_name = variable.attributes.text("standard_name");
  if (const auto heading = heading_in_name(standard_name)) return heading;
  if (contains("_" + standard_name, "_x_")) return Heading{0, 0};
  if (contains("_" + standard_name, "_y_")) return Heading{1, 0};
  if (const auto heading = heading_of_positive(variable)) return heading;
  // Omega is a rate of pressure, which grows downward. The name alone may mean vorticity.
  if (is_unit_like(unit_of(&variable), "Pa/s")) return Heading{2, -1};
  const std::string name = lower_case(leaf_of(variable.name));
  if (const auto heading = heading_in_name(name); heading && name != "omega") return heading;
  // Real files have swapped the long names of u and v, so only a vertical one is believed.
  const std::string long_name = lower_case(variable.attributes.text("long_name"));
  if (contains(long_name, "upward")) return Heading{2, 1};
  return contains(long_name, "downward") ? std::optional(Heading{2, -1}) : std::nullopt;
}

/// 1 if a coordinate of this name grows upward, -1 if downward, and otherwise 0.
int vertical_sign_in(const std::string& name) {
  if (name.starts_with("depth") || name.ends_with("pressure") || name == "plev" ||
      name == "atmosphere_sigma_coordinate" || contains(name, "hybrid_sigma_pressure")) {
    return -1;
  }
  return contains(name, "height") || name.starts_with("alt") ? 1 : 0;
}

class Directions {
 public:
  Directions(VariableFile& file, const GridVectors& vectors,
             const std::vector<GridDimension>& dimensions, const ReadOptions& options,
             FieldSource& source)
      : file_(file), vectors_(vectors), options_(options), source_(source) {
    for (const GridDimension& d : dimensions) {
      if (is_spatial(d.role)) axes_[static_cast<std::size_t>(d.role)] = &d;
    }
    const Variable& first = *vectors.variables.front();
    const auto d = vectors.component_dimension;
    components_ = d ? std::vector(first.dimensions[*d].size, &first) : vectors.variables;
    places_ = default_component_axes(source.grid, components_.size());
    for (const Variable* component : components_)
      headings_.push_back(heading_of_component(*component));
    // The attributes of one variable of vectors can only tell of its vertical component.
    for (std::size_t i = 0; d && i < headings_.size(); ++i) {
      if (places_[i] != 2 || headings_[i].value_or(Heading{}).axis != 2) headings_[i].reset();
    }
  }

  void follow() {
    place_components();
    for (std::size_t i = 0; i < components_.size(); ++i) {
      const GridDimension* axis = axes_[places_[i]];
      if (axis == nullptr || source_.grid.shape[places_[i]] == 1) continue;
      const std::optional<Heading> heading = headings_[i];
      if (heading && heading->axis != places_[i]) continue;
      if (places_[i] == 2) {
        follow_vertical(*components_[i], heading ? heading->sign : 0, *axis);
        warn_of_uneven_levels(*axis);
      } else if (heading) {
        follow_horizontal(*components_[i], *heading, *axis);
      }
    }
    warn_of_turned_grid();
    warn_of_unused_vertical();
  }

 private:
  bool is_any_axis_guessed() const {
    return std::ranges::any_of(
        axes_, [](const GridDimension* d) { return d != nullptr && d->is_guessed; });
  }

  void place_components() {
    const std::size_t count = components_.size();
    std::vector<std::size_t> declared;
    for (std::size_t i = 0; i < count; ++i)
      declared.push_back(headings_[i] ? headings_[i]->axis : places_[i]);
    if (std::equal(declared.begin(), declared.end(), places_.begin()))
      return warn_of_lettered_section();
    // The caller's own order of the components stands, and so does a plane with no named axes.
    const bool is_distinct = std::set(declared.begin(), declared.end()).size() == count;
    const bool follows = is_distinct && !is_any_axis_guessed() && !options_.spacing &&
                         (options_.vectors.empty() || std::ranges::is_sorted(declared));
    for (std::size_t i = 0; i < count; ++i) {
      if (declared[i] == places_[i]) continue;
      const std::string name = quote(components_[i]->name);
      if (!follows) {
        source_.say(warning(
            "component_axis_guessed",
            "the file says that {} is along {}, but it is traced along {}; {} sets "
            "the order of the components",
            name, "xyz"[declared[i]], "xyz" [places_[i]], Option { "vectors" }));
      } else if (source_.grid.shape[declared[i]] == 1) {
        source_.say(warning(
            "component_out_of_plane",
            "{} points along {}, out of the grid's plane, so lines do not move "
            "along {}; {} can name the component that does",
            name, "xyz"[declared[i]], "xyz" [places_[i]], Option { "vectors" }));
      }
    }
    if (!follows) return;
    if (count == 2) declared.push_back(3 - declared[0] - declared[1]);
    std::ranges::copy(declared, places_.begin());
    source_.component_axes = places_;
  }

  /// In a vertical plane, a bare v may be the vertical component or the one across the plane.
  void warn_of_lettered_section() {
    if (vectors_.variables.size() != 2 || !vectors_.begin_with_x_and_y || places_[1] != 2 ||
        headings_[1] || !options_.vectors.empty()) {
      return;
    }
    source_.say(warning(
        "component_axis_guessed",
        "the grid is a plane of {} and z, so {} is traced along z, though its name "
        "suggests y; {} names the two components that lie in the plane",
        "xyz" [places_[0]], quote(components_[1]->name), Option { "vectors" }));
  }

  void follow_horizontal(const Variable& component, Heading heading, const GridDimension& axis) {
    int axis_sign = 1;
    if (axis.position != nullptr) {
      const std::string unit = lower_case(unit_of(axis.position));
      const std::optional<Heading> positive = heading_of_positive(*axis.position);
      if (unit.ends_with(compass[heading.axis][1]) || (positive && positive->sign < 0))
        axis_sign = -1;
    }
    if (heading.sign * axis_sign >= 0) return;
    source_.axis_factors[heading.axis] = -1;
    source_.say(note("component_reversed", "{} points against {}, and so is reversed",
                     quote(component.name), quote(axis.label)));
  }

  /// By CF, `positive` decides, and a pressure grows downward unless that says otherwise.
  int declared_vertical_sign(const Variable& z) {
    const int by_name = vertical_sign_in(lower_case(z.attributes.text("standard_name")));
    const std::optional<Heading> positive = heading_of_positive(z);
    if (!positive) return is_unit_like(unit_of(&z), "Pa") ? -1 : by_name;
    if (positive->sign * by_name < 0) {
      source_.say(warning("vertical_sense_guessed",
                          "the standard name of {} contradicts its attribute positive = \"{}\", "
                          "which is followed",
                          quote(z.name), compass[2][positive->sign < 0 ? 1 : 0]));
    }
    return positive->sign;
  }

  /// `sign` is 1 if the component is declared to point up, -1 if down, and otherwise 0.
  void follow_vertical(const Variable& component, int sign, const GridDimension& z) {
    const std::string z_name = quote(z.position != nullptr ? z.position->name : z.label);
    const std::string z_unit = unit_of(z.position);
    int z_sign = z.position != nullptr ? declared_vertical_sign(*z.position) : 0;
    if (z_sign == 0) {
      const int by_name = vertical_sign_in(lower_case(z.label));
      // Depths that are negative grow upward.
      const bool is_negative = std::ranges::any_of(z.coordinates, [](double c) { return c < 0; });
      z_sign = by_name < 0 && !is_negative ? -1 : 1;
      const bool is_height = by_name > 0 || lower_case(z.label) == "z" || is_unit_like(z_unit, "m");
      if (by_name < 0 || (sign != 0 && !is_height) || (sign < 0 && by_name == 0)) {
        source_.say(warning("vertical_sense_guessed",
                            "the file does not say which way {} grows, and it is taken to grow "
                            "{}ward; its attribute positive = \"up\" or \"down\" would settle that",
                            z_name, compass[2][z_sign < 0 ? 1 : 0]));
      }
    }
    if (sign == 0 && z_sign < 0) {
      // Only a rate of pressure is counted along a pressure.
      sign = is_unit_like(z_unit, "Pa") && is_unit_like(unit_of(&component), "m/s") ? 1 : -1;
      source_.say(warning("vertical_sense_guessed",
                          "{} grows downward, and {} is taken to point {}; if it points {}, give "
                          "it the attribute positive = \"{}\"",
                          z_name, quote(component.name), compass[2][sign < 0 ? 1 : 0],
                          compass[2][sign < 0 ? 0 : 1], compass[2][sign < 0 ? 0 : 1]));
    }
    if (sign * z_sign >= 0) return;
    source_.axis_factors[2] = -1;
    source_.say(note("component_reversed", "{} grows {}ward, so the {}ward component is reversed",
                     z_name, compass[2][z_sign < 0 ? 1 : 0], compass[2][z_sign < 0 ? 0 : 1]));
  }

  /// Sigma and hybrid levels follow the terrain, so a level is not a height.
  void warn_of_uneven_levels(const GridDimension& z) {
    std::string evidence;
    if (z.position != nullptr && z.position->attributes.contains("formula_terms"))
      evidence = "its formula_terms";
    for (const Variable* other : auxiliary_coordinates(file_, *components_.front())) {
      const auto is_z = [&](const Dimension& d) { return d.name == z.name; };
      if (other != z.position && other->dimensions.size() > 1 &&
          std::ranges::any_of(other->dimensions, is_z)) {
        evidence = quote(other->name);
      }
    }
    if (evidence.empty()) return;
    source_.say(warning("levels_not_flat",
                        "by {}, the height of each level of {} varies from place to place, but "
                        "levels are traced as flat; interpolate the field to heights, or {} one "
                        "level",
                        evidence, quote(z.label), Option{"select"}));
  }

  /// Whether a longitude or a latitude for every point changes along its own axis alone.
  bool runs_along_its_axis(const Variable& mesh) {
    try {
      const auto along = read_mesh_coordinates(file_, mesh, all_of(mesh)).first;
      const GridDimension* own = axes_[role_of(mesh) == Role::x ? 0 : 1];
      return !along || own == nullptr || is_same(*own, mesh.dimensions[*along]);
    } catch (const InputError&) {
      return false;
    }
  }

  /// How the file shows that x and y may not run east and north. Empty if it does not.
  std::string evidence_of_turned_grid() {
    const Variable* x = axes_[0] != nullptr ? axes_[0]->position : nullptr;
    const std::string x_name = x != nullptr ? x->attributes.text("standard_name") : "";
    const bool is_rotated =
        x_name == "grid_longitude" || (x != nullptr && leaf_of(x->name) == "rlon");
    if (is_rotated) return "its pole is rotated";
    if (x != nullptr && is_geographic(*x)) return {};
    const Variable& first = *components_.front();
    const std::string mapping(split(first.attributes.text("grid_mapping"), ": ").front());
    if (!mapping.empty()) {
      const Variable* variable = file_.find_from(first, mapping);
      const std::string name =
          variable != nullptr ? variable->attributes.text("grid_mapping_name") : mapping;
      if (name == "latitude_longitude" || name == "mercator") return {};
      return "its grid mapping is " + quote(name.empty() ? mapping : name);
    }
    bool has_mesh = false;
    for (const Variable& other : file_.variables) {
      const auto is_ours = [&](const Dimension& d) {
        return std::ranges::any_of(first.dimensions,
                                   [&](const Dimension& own) { return is_same(own, d); });
      };
      if (other.dimensions.size() < 2 || role_of(other) > Role::y || !is_geographic(other) ||
          !std::ranges::all_of(other.dimensions, is_ours)) {
        continue;
      }
      if (!runs_along_its_axis(other)) return quote(other.name) + " does not run along one axis";
      has_mesh = true;
    }
    return !has_mesh && x_name.starts_with("projection_") ? "it is a map projection" : "";
  }

  void warn_of_turned_grid() {
    const std::optional<Heading> heading = headings_.front();
    const std::string long_name = lower_case(components_.front()->attributes.text("long_name"));
    const bool is_geographic_component =
        heading ? heading->axis < 2 && heading->sign != 0
                : contains(long_name, "eastward") || contains(long_name, "zonal");
    const std::string evidence = is_geographic_component ? evidence_of_turned_grid() : "";
    if (evidence.empty()) return;
    source_.say(warning("components_not_along_grid",
                        "the components point east and north, but are traced along the grid's x "
                        "and y, which may point elsewhere ({}); rotate them onto the grid's axes",
                        evidence));
  }

  /// A vertical velocity is seldom named like the other two components.
  void warn_of_unused_vertical() {
    if (vectors_.variables.size() != 2 || !options_.vectors.empty() || places_[1] == 2 ||
        source_.grid.shape[2] == 1) {
      return;
    }
    for (const ArrayInfo& array : source_.arrays) {
      const Variable& variable = *file_.find(array.name);
      const std::optional<Heading> heading = heading_of_component(variable);
      if (!heading || heading->axis != 2 ||
          !(is_unit_like(array.unit, "m/s") || is_unit_like(array.unit, "Pa/s"))) {
        continue;
      }
      const std::string names =
          printable(components_[0]->name + "," + components_[1]->name + "," + array.name);
      return source_.say(warning("vertical_unused",
                                 "{} is a vertical velocity, and is not traced; {} adds it",
                                 quote(array.name), Option{"vectors", names}));
    }
  }

  VariableFile& file_;
  const GridVectors& vectors_;
  const ReadOptions& options_;
  FieldSource& source_;
  /// The dimensions along x, y and z, where the grid has them.
  std::array<const GridDimension*, 3> axes_{};
  /// For each component: its variable, the heading that the file declares, and its axis.
  std::vector<const Variable*> components_;
  std::vector<std::optional<Heading>> headings_;
  AxisSequence places_{};
};

}  // namespace

void follow_directions(VariableFile& file, const GridVectors& vectors,
                       const std::vector<GridDimension>& dimensions, const ReadOptions& options,
                       FieldSource& source) {
  Directions(file, vectors, dimensions, options, source).follow();
}

}  // namespace clabi::detail
