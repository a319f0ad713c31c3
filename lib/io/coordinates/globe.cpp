#include "io/coordinates/globe.hpp"

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/recipe.hpp"
#include "io/fields/udunits.hpp"
#include "io/fields/units.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Gives the factor that makes a vertical component the rate of the level, in the unit of time that
/// has this many seconds. A volume that cannot be placed is refused only if it `is_asked_for`.
double vertical_factor(FieldSource& source, const ArrayInfo& component, double seconds,
                       bool is_asked_for) {
  const std::string& level_unit = source.axis_units[2];
  if (level_unit.empty() || component.unit.empty()) {
    source.say(warning("vertical_unit_guessed",
                       "the levels or {} have no unit, so that is taken to be the levels' own rate",
                       quote(component.name)));
    return 1;
  }
  if (const auto rate = unit_ratio({component.unit, "s"}, {level_unit})) return *rate * seconds;
  if (!converts_units()) {
    source.say(warning("vertical_unit_guessed",
                       "clabi has no UDUNITS-2 here, so {} is taken to be the levels' own rate",
                       quote(component.name)));
    return 1;
  }
  const Message cause = phrase("{} is in {}, which does not say how fast lines cross levels in {}",
                               quote(component.name), quote(component.unit), quote(level_unit));
  if (is_asked_for) {
    throw InputError(failure("levels_unplaced",
                             "{}; {} one level, or name just two components with {}", cause,
                             Option{"select"}, Option{"vectors"}));
  }
  source.say(warning("levels_unplaced", "{}, so each line keeps its level; {} chooses one", cause,
                     Option{"select"}));
  return 0;
}

}  // namespace

bool is_traced_on_globe(FieldSource& source, const std::vector<std::size_t>& chosen,
                        const ReadOptions& options) {
  if (options.coordinates) return options.coordinates == Coordinates::lonlat;
  if (source.declared != Coordinates::lonlat) return false;
  // Rates of the angles need no conversion.
  if (lower_case(source.arrays[chosen.front()].unit).starts_with("deg")) return false;
  if (options.vector_scale == 1 && !options.origin && !options.spacing) return true;
  source.say(
      phrase("{}; {} traces them on the globe", flat_globe(), Option{"coordinates", "lonlat"}));
  return false;
}

void reconcile_globe_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                           const ReadOptions& options) {
  const ArrayInfo& first = source.arrays[chosen.front()];
  const std::optional<double> speed =
      first.unit.empty() ? std::nullopt : unit_ratio({first.unit}, {"m/s"});
  // Whoever scales the vectors has brought them to metres a second.
  const bool is_known = speed && options.vector_scale == 1;
  if (!speed && options.vector_scale == 1) {
    source.say(warning("speed_unit_guessed",
                       "the vectors have {}, so they are taken to be in m/s; {} with {} converts "
                       "others",
                       first.unit.empty()
                           ? "no unit"
                           : "the unit " + quote(first.unit) + ", which clabi cannot convert",
                       Option{"vector_scale"}, Option{"coordinates", "lonlat"}));
  }
  const double metres = is_known ? metres_in_vector(first.unit).value_or(*speed) : 1;
  source.seconds = is_known ? metres / *speed : 1;
  source.radius = options.radius.value_or(earth_radius) / metres;
  source.metres = source.radius * metres / degrees_per_radian;

  const std::vector<std::size_t> places = Recipe::for_vectors(source, chosen, {}).places;
  for (std::size_t i = 0; i < first.components * chosen.size(); ++i) {
    const ArrayInfo& component = source.arrays[chosen[chosen.size() > 1 ? i : 0]];
    if (is_flat_along(source, places[i])) continue;
    if (places[i] == 2) {
      source.axis_factors[2] *=
          vertical_factor(source, component, *source.seconds, !options.vectors.empty());
    } else if (is_known && !component.unit.empty()) {
      source.axis_factors[places[i]] *= unit_ratio({component.unit}, {first.unit}).value_or(1);
    }
  }
}

}  // namespace clabi::detail
