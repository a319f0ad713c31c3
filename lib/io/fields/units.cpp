#include "io/fields/units.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/bytes/input_file.hpp"
#include "io/fields/recipe.hpp"
#include "io/fields/udunits.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The first word, without brackets. In a speed, that is its length.
std::string_view leading_unit(std::string_view unit) {
  for (const std::string_view word : split(unit, "[]()/ .*_")) {
    if (!word.empty()) return word;
  }
  return {};
}

bool is_in_pixels(std::string_view unit) {
  const std::string word = lower_case(leading_unit(unit));
  return word == "px" || word.starts_with("pix");
}

std::string_view why_not_converted() {
  return converts_units() ? "" : " (clabi has no UDUNITS-2 here, and so converts no units)";
}

void compare_with_positions(FieldSource& source, std::string_view vector_unit, double scale) {
  const std::string& position_unit = source.unit;
  if (position_unit.empty() || vector_unit.empty() ||
      leading_unit(position_unit) == leading_unit(vector_unit)) {
    return;
  }
  const std::optional<double> position = unit_ratio({position_unit}, {"m"});
  const std::optional<double> vector = metres_in_vector(vector_unit);
  const bool is_rate = contains(vector_unit, "/") || contains(vector_unit, "-1");
  Message fix;
  if (position && vector) {
    const double ratio = *vector / *position;
    const auto is_near = [&](double factor) { return std::abs(factor / ratio - 1) < 1e-3; };
    if (is_near(1) || is_near(std::abs(scale))) return;
    fix = phrase("{}", Option{"vector_scale", fmt::format("{:g}", ratio)});
  } else if (scale == 1 && (position || vector) &&
             (is_in_pixels(position_unit) || is_in_pixels(vector_unit))) {
    fix = phrase("{} with the camera's calibration", Option{"vector_scale"});
  } else if (scale == 1 && is_rate && !converts_units()) {
    fix = phrase("{}, if they do differ{}", Option{"vector_scale"}, why_not_converted());
  } else {
    return;
  }
  source.say(warning("units_disagree",
                     "the units of positions and vectors disagree ({} against {}), so the lines' "
                     "shapes are right but times and vorticity are not; the fix is {}",
                     printable(position_unit), printable(vector_unit), fix));
}

/// A line takes this long to move by one unit of the positions at a speed of 1. Whoever scales the
/// vectors has brought them to the positions' unit.
std::optional<double> seconds_in_unit_of_time(const FieldSource& source,
                                              std::string_view vector_unit, double scale) {
  if (vector_unit.empty()) return std::nullopt;
  const std::optional<double> speed = unit_ratio({vector_unit}, {"m/s"});
  if (!speed) return std::nullopt;
  std::optional<double> length;
  if (scale == 1 && !source.unit.empty()) length = unit_ratio({source.unit}, {"m"});
  if (!length) length = metres_in_vector(vector_unit);
  return length.value_or(*speed) / *speed;
}

/// One component of the vectors, and the axis that it moves a line along.
struct AxisComponent {
  const ArrayInfo& array;
  std::size_t axis;
  /// Empty if no line can move along the axis, or its unit is not known.
  std::string_view axis_unit;
};

/// The factor that gives `other` the rate, in its axis's unit, that `first` has in its own.
std::optional<double> rate_factor(const AxisComponent& first, const AxisComponent& other,
                                  bool components_differ, bool axes_differ) {
  if (first.array.unit.empty() || other.array.unit.empty()) return std::nullopt;
  std::vector<std::string_view> above;
  std::vector<std::string_view> below;
  if (components_differ) {
    above.push_back(other.array.unit);
    below.push_back(first.array.unit);
  }
  if (axes_differ) {
    // Angles and the numbers of levels are plain numbers to UDUNITS, and would cancel.
    for (const std::string_view unit : {first.axis_unit, other.axis_unit}) {
      if (unit.empty() || is_unit_like(unit, "1")) return std::nullopt;
    }
    above.push_back(first.axis_unit);
    below.push_back(other.axis_unit);
  }
  return unit_ratio(above, below);
}

void reconcile(FieldSource& source, const AxisComponent& first, const AxisComponent& other,
               bool axes_differ) {
  const bool components_differ = lengths_differ(first.array.unit, other.array.unit);
  if (!components_differ && !axes_differ) return;
  const std::string components = fmt::format(
      "the units of the components disagree ({} is in {} and {} in {})", quote(first.array.name),
      printable(first.array.unit), quote(other.array.name), printable(other.array.unit));
  const std::string axes = fmt::format(
      "the units of the axes disagree ({} for {} against {} for {})", quote(first.axis_unit),
      "xyz"[first.axis], quote(other.axis_unit), "xyz"[other.axis]);
  const std::optional<double> factor = rate_factor(first, other, components_differ, axes_differ);
  source.axis_factors[other.axis] *= factor.value_or(1);
  if (factor && axes_differ) {
    source.say(warning("axis_units_differ",
                       "{}; the {} component is multiplied by {:g} so that lines pass through the "
                       "right points, but lengths, speeds and vorticity mix the units",
                       axes, "xyz"[other.axis], *factor));
  } else if (factor) {
    source.say(note("units_converted", "{} is converted from {} to {}, the unit of {}",
                    quote(other.array.name), printable(other.array.unit),
                    printable(first.array.unit), quote(first.array.name)));
  } else if (axes_differ) {
    source.say(warning("units_disagree",
                       "{}{}{}, so the lines' slopes are wrong{}; give {} in one unit, or {} one "
                       "plane",
                       axes, components_differ ? ", and " : "", components_differ ? components : "",
                       why_not_converted(), Option{"spacing"}, Option{"select"}));
  } else {
    source.say(warning("units_disagree",
                       "{}, so the lines' slopes are wrong{}; convert one, or leave it out of {}",
                       components, why_not_converted(), Option{"vectors"}));
  }
}

}  // namespace

std::optional<double> metres_in_vector(std::string_view unit) {
  const std::optional<double> metres = unit_ratio({leading_unit(unit)}, {"m"});
  return metres ? metres : unit_ratio({unit}, {"m/s"});
}

Message flat_globe() {
  return warning("flat_globe",
                 "longitude and latitude are traced as flat x and y, in degrees; with no "
                 "cos(latitude), lines away from the equator run too little east or west, and "
                 "lengths and times are not physical");
}

bool lengths_differ(std::string_view one, std::string_view other) {
  return !one.empty() && !other.empty() && one != other && unit_ratio({one}, {other}) != 1.0;
}

UnitNames unit_names_of(const FieldSource& source, const ArrayInfo& vectors,
                        Coordinates coordinates, const ReadOptions& options) {
  UnitNames names;
  for (std::size_t axis = 0; axis < 3 && !options.spacing; ++axis) {
    // The points of a polar grid are Cartesian, in the unit of its radius.
    const bool is_polar =
        coordinates != Coordinates::cartesian && coordinates != Coordinates::lonlat;
    const std::string& own = source.axis_units[is_polar ? 0 : axis];
    names.axes[axis] = own.empty() && coordinates != Coordinates::lonlat ? source.unit : own;
  }
  if (options.vector_scale == 1) names.speed = vectors.unit;
  for (const ArrayInfo& array : source.arrays) {
    if (std::ranges::count(options.arrays, array.name) > 0) names.arrays[array.name] = array.unit;
  }
  return names;
}

void reconcile_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                     const ReadOptions& options) {
  const ArrayInfo& first_array = source.arrays[chosen.front()];
  compare_with_positions(source, first_array.unit, options.vector_scale);
  if (!source.unit.empty()) source.metres = unit_ratio({source.unit}, {"m"});
  source.seconds = seconds_in_unit_of_time(source, first_array.unit, options.vector_scale);
  const std::vector<std::size_t> places = Recipe::for_vectors(source, chosen, {}).places;
  const auto has_file_unit = [&](std::size_t i) {
    return !options.spacing && !is_flat_along(source, places[i]);
  };
  const auto component = [&](std::size_t i) {
    return AxisComponent{source.arrays[chosen[chosen.size() > 1 ? i : 0]], places[i],
                         has_file_unit(i) ? std::string_view(source.axis_units[places[i]]) : ""};
  };
  // In a plane of y and z, the x component has no axis to compare with.
  const std::size_t base = is_flat_along(source, places[0]) ? 1 : 0;
  const AxisComponent first = component(base);
  for (std::size_t i = 0; i < first_array.components * chosen.size(); ++i) {
    if (i == base) continue;
    const AxisComponent other = component(i);
    // A level with no unit is not in degrees.
    const bool axes_differ = first.axis_unit == degrees_of_arc
                                 ? has_file_unit(i) && other.axis_unit != degrees_of_arc
                                 : lengths_differ(first.axis_unit, other.axis_unit);
    reconcile(source, first, other, axes_differ);
  }
}

}  // namespace clabi::detail
