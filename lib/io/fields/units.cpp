#include "io/fields/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "io/bytes/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The first word, without brackets: the length in a speed.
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

std::optional<double> leading_metres(std::string_view unit) {
  static const std::map<std::string, double> lengths{{"m", 1},
                                                     {"meter", 1},
                                                     {"km", 1e3},
                                                     {"kilometer", 1e3},
                                                     {"dm", 0.1},
                                                     {"decimeter", 0.1},
                                                     {"cm", 1e-2},
                                                     {"centimeter", 1e-2},
                                                     {"mm", 1e-3},
                                                     {"millimeter", 1e-3},
                                                     {"um", 1e-6},
                                                     {"micrometer", 1e-6},
                                                     {"\xc2\xb5m", 1e-6},
                                                     {"\xce\xbcm", 1e-6},
                                                     {"micron", 1e-6},
                                                     {"nm", 1e-9},
                                                     {"nanometer", 1e-9},
                                                     {"in", 0.0254},
                                                     {"inch", 0.0254},
                                                     {"inche", 0.0254},
                                                     {"ft", 0.3048},
                                                     {"foot", 0.3048},
                                                     {"feet", 0.3048}};
  const std::string_view spelled = leading_unit(unit);
  if (spelled == "Mm") return 1e6;
  std::string word = lower_case(spelled);
  if (word.ends_with("s-1") || word.ends_with("s^-1")) word.erase(word.rfind('s'));
  if (word.size() > 4 && word.ends_with('s')) word.pop_back();
  if (word.ends_with("metre")) std::swap(word[word.size() - 2], word.back());
  const auto found = lengths.find(word);
  return found == lengths.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<double> metres_in(std::string_view unit) {
  const bool is_rate = contains(unit, "/") || contains(unit, "-") || contains(unit, " per ");
  return is_rate ? std::nullopt : leading_metres(unit);
}

bool lengths_differ(std::string_view one, std::string_view other) {
  return !one.empty() && !other.empty() && leading_metres(one) != leading_metres(other);
}

namespace {

std::optional<Message> unit_disagreement(std::string_view position_unit,
                                         std::string_view vector_unit, double vector_scale) {
  const std::optional<double> position = metres_in(position_unit);
  const std::optional<double> vector = leading_metres(vector_unit);
  Message fix;
  if (position && vector) {
    const double ratio = *vector / *position;
    const auto is_near = [&](double scale) { return std::abs(scale / ratio - 1) < 1e-3; };
    if (is_near(1) || is_near(std::abs(vector_scale))) return std::nullopt;
    fix = phrase("{}", Option{"vector_scale", fmt::format("{:g}", ratio)});
  } else if (vector_scale == 1 && (position || vector) &&
             (is_in_pixels(position_unit) || is_in_pixels(vector_unit))) {
    fix = phrase("{} with the camera's calibration", Option{"vector_scale"});
  } else {
    return std::nullopt;
  }
  return warning(
      "units_disagree",
      "the units of positions and vectors disagree ({} against {}), so the lines' shapes are right "
      "but times and vorticity are not; the fix is {}",
      printable(position_unit), printable(vector_unit), fix);
}

}  // namespace

Message flat_globe() {
  return note("flat_globe",
              "longitude and latitude are traced as flat x and y, in degrees: there is no map "
              "projection and "
              "no cos(latitude), so lengths and times are not physical");
}

void warn_of_units(FieldSource& source, const std::vector<std::size_t>& chosen,
                   double vector_scale) {
  const ArrayInfo& first = source.arrays[chosen.front()];
  if (auto found = unit_disagreement(source.unit, first.unit, vector_scale)) source.say(*found);
  for (const std::size_t index : chosen) {
    const ArrayInfo& other = source.arrays[index];
    if (!lengths_differ(first.unit, other.unit)) continue;
    source.say(warning(
        "units_disagree",
        "the units of the components disagree ({} is in {} and {} in {}), so the lines' slopes are "
        "wrong; convert one, or leave it out of {}",
        quote(first.name), printable(first.unit), quote(other.name), printable(other.unit),
        Option{"vectors"}));
  }
}

}  // namespace clabi::detail
