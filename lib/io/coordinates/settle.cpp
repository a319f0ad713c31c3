#include "io/coordinates/settle.hpp"

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/bytes/input_file.hpp"
#include "io/coordinates/globe.hpp"
#include "io/coordinates/polar_components.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/units.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// A code may write a polar grid's points as x, y and z, and its components as they are.
void warn_of_numbered_components(FieldSource& source, const std::vector<std::size_t>& chosen) {
  const auto is_curvilinear = [](const MeshBlock& block) {
    return std::holds_alternative<CurvilinearGrid>(block.grid);
  };
  const std::string& first = source.arrays[chosen.front()].name;
  if (chosen.size() == 1 || !first.ends_with('1') ||
      std::ranges::none_of(source.blocks, is_curvilinear))
    return;
  source.say(
      warning("components_assumed_cartesian",
              "numbered components such as {} are taken to be along x, y and z; if the first "
              "is radial, add {} or cylindrical",
              quote(first), Option{"coordinates", "spherical"}));
}

}  // namespace

Bases settle_coordinates(std::unique_ptr<FieldSource>& source,
                         const std::vector<std::size_t>& chosen, const ReadOptions& options) {
  const Bases bases = settle_polar(source, chosen, options);
  if (!is_polar(bases.of_grid) && !is_polar(bases.of_components)) {
    if (is_traced_on_globe(*source, chosen, options)) {
      reconcile_globe_units(*source, chosen, options);
      return {Coordinates::lonlat, Coordinates::lonlat};
    }
    if (!options.coordinates) warn_of_numbered_components(*source, chosen);
  }
  if (options.radius) {
    throw InputError(failure("option_unheeded",
                             "{} is for longitude and latitude; leave it out, or add {}",
                             Option{"radius"}, Option{"coordinates", "lonlat"}));
  }
  reconcile_units(*source, chosen, options);
  return bases;
}

Coordinates describe_coordinates(std::unique_ptr<FieldSource>& source, const ReadOptions& options) {
  try {
    const std::vector<std::size_t> chosen = options.vectors.empty()
                                                ? likeliest_vectors(*source)
                                                : choose_vectors(*source, options.vectors);
    if (const Bases bases = settle_polar(source, chosen, options); is_polar(bases.of_grid))
      return bases.of_grid;
  } catch (const InputError& error) {
    const Message& cause = error.message();
    if (cause.code != "no_vectors") source->say(with_code(Severity::warning, cause.code, cause));
  }
  const Coordinates coordinates = options.coordinates.value_or(source->declared);
  return is_polar(coordinates) ? Coordinates::cartesian : coordinates;
}

VectorField in_settled_coordinates(VectorField field, const Bases& bases) {
  if (bases.of_grid != bases.of_components) {
    field = is_polar(bases.of_grid) ? turned_onto_polar_axes(field, bases.of_grid)
                                    : turned_into_cartesian(field, bases.of_components);
  }
  if (bases.of_grid == Coordinates::cartesian) return field;
  return field.in_coordinates(bases.of_grid, FieldAccess::data(field).radius);
}

}  // namespace clabi::detail
