#include "io/models/frames.hpp"

#include <algorithm>

#include "io/fields/udunits.hpp"
#include "io/models/sphere_lattice.hpp"
#include "io/variables/positions.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

ComponentFrame frame_in_words(std::string_view text) {
  std::string words = " " + lower_case(text) + " ";
  std::ranges::replace_if(
      words,
      [](char c) {
        return contains("_-,()", {&c, 1});
      },
      ' ');
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(words, part); });
  };
  if (has({" grid eastward ", " grid relative ", " x ", " xi ", " i "}))
    return ComponentFrame::grid;
  if (has({" eastward ", " westward ", " earth "})) return ComponentFrame::compass;
  return has({" zonal ", " east "}) ? ComponentFrame::zonal : ComponentFrame::unknown;
}

/// 1 or -1 as the coordinates of a dimension rise or fall, and 0 if it has none.
double sense_along(VariableFile& file, const Dimension& dimension) {
  const Variable* own = own_variable(file, dimension);
  if (own == nullptr || !(is_geographic(*own) || is_projected(file, dimension))) return 0;
  const std::vector<double> values = read_coordinates(file, *own);
  return values.back() < values.front() ? -1 : 1;
}

}  // namespace

ComponentFrame frame_of(const VariableFile& file, const Variable& u) {
  using enum ComponentFrame;
  // GRIB's flag outranks the standard name, which converters take from a table.
  for (const double flag : u.attributes.numbers("GRIB_uvRelativeToGrid"))
    return flag == 0 ? compass : grid;
  const std::string name = lower_case(leaf_of(u.name));
  for (const std::string& text :
       {u.attributes.text("standard_name"), u.attributes.text("long_name"),
        u.attributes.text("description"), name}) {
    const ComponentFrame frame = frame_in_words(text);
    // POP's tools call the components urot and vrot once they have turned them to the compass.
    if (frame != unknown) return frame == zonal && contains(name, "rot") ? compass : frame;
  }
  const auto root = file.groups.find("");
  const bool is_wrf = root != file.groups.end() && root->second.contains("MAP_PROJ");
  const bool is_roms = std::ranges::any_of(
      u.dimensions, [](const Dimension& d) { return leaf_of(d.name).starts_with("xi_"); });
  if (is_wrf && (name == "u" || name == "u10")) return grid;
  return is_roms && (name == "u" || name == "ubar") ? grid : unknown;
}

bool is_projected(const VariableFile& file, const Dimension& dimension) {
  const Variable* own = own_variable(file, dimension);
  if (own == nullptr) return false;
  const std::string unit = unit_of(own);
  return own->attributes.text("standard_name").starts_with("projection_") || unit == "m" ||
         unit == "km" || is_unit_like(unit, "m");
}

std::array<double, 2> component_senses(ModelSource& source, const Sheet<Point>& points,
                                       const ModelPlane& plane) {
  const double along_i = sense_along(source.file(), plane.i) < 0 ? -1 : 1;
  if (const double along_j = sense_along(source.file(), plane.j); along_j != 0)
    return {along_i, along_j};
  const double along_j = is_left_handed(points) ? -along_i : along_i;
  if (along_j < 0) {
    source.say(warning("component_sense_guessed",
                       "the grid is mirrored, so {} is taken to point against {}, to the left of "
                       "{}; if it points along it, reverse its sign in the file",
                       quote(source.v().name), quote(leaf_of(plane.j.name)),
                       quote(source.u().name)));
  }
  return {along_i, along_j};
}

}  // namespace clabi::detail
