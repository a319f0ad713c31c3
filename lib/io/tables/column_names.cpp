#include "io/tables/column_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool is_length_or_speed(std::string_view text) {
  const std::string unit = lower_case(text);
  const std::size_t slash = std::min(unit.find('/'), unit.size());
  return is_one_of(unit.substr(0, slash), {"m", "mm", "cm", "km", "um", "µm", "μm", "nm", "ft",
                                           "px", "pix", "pixel", "pixels", "mps"}) &&
         is_one_of(unit.substr(slash), {"", "/s", "/ms", "/sec", "/h", "/frame", "/dt"});
}

std::string with_plain_brackets(std::string text) {
  for (const auto& [wide, plain] : {std::pair{"（", "("}, {"）", ")"}}) {
    const std::size_t at = text.rfind(wide);
    if (at != std::string::npos) text.replace(at, std::string_view(wide).size(), plain);
  }
  return text;
}

/// Takes what is in brackets off the end of `name`, unless it is an index.
std::string_view take_bracketed(std::string_view& name) {
  if (!name.ends_with(']') && !name.ends_with(')')) return {};
  const std::size_t open = name.rfind(name.back() == ']' ? '[' : '(');
  if (open == 0 || open == std::string_view::npos) return {};
  const std::string_view inside = trimmed(name.substr(open + 1, name.size() - open - 2));
  if (inside.size() == 1 && contains("0123ijkxyz", lower_case(inside))) return {};
  name = trimmed(name.substr(0, open));
  return inside;
}

/// Takes a known unit off the end of a name as short as "x_mm" or "U m/s".
std::string_view take_bare_unit(std::string_view& name) {
  const std::size_t gap = name.find_first_of(" _/");
  if (gap == 0 || gap > 2) return {};
  const std::size_t start = std::min(name.find_first_not_of(" _/", gap), name.size());
  const std::string_view unit = name.substr(start);
  if (!is_length_or_speed(unit)) return {};
  name = name.substr(0, gap);
  return unit;
}

bool means_position(std::string_view word) {
  return is_one_of(word, {"coord", "coords", "coordinate", "coordinates", "pos", "position",
                          "positions", "point", "points", "location", "loc", "seed", "seeds",
                          "centroid", "center", "centre", "cellcenters", "start", "grid"});
}

bool is_height(std::string_view key) {
  return is_one_of(key, {"lev", "level", "depth", "height", "alt", "altitude", "elevation"});
}

}  // namespace

Column column_of(std::string_view label) {
  label = trimmed(label);
  // COMSOL adds the solution's parameters, as in "u (m/s) @ t=0".
  const std::string plain =
      with_plain_brackets(std::string(trimmed(label.substr(0, label.find(" @ ")))));
  std::string_view name = plain;
  if (name.size() > 2 && name.starts_with('\'') && name.ends_with('\'')) {
    name = name.substr(1, name.size() - 2);
  }
  std::string_view unit = take_bracketed(name);
  // Dantec writes the unit twice: "x (mm)[mm]".
  if (std::string_view shorter = name; !unit.empty() && take_bracketed(shorter) == unit) {
    name = shorter;
  }
  if (unit.empty()) unit = take_bare_unit(name);
  return {std::string(label), std::string(name), std::string(unit == "-" ? "" : unit)};
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key,
                [](char c) { return std::string_view(" _-.:[]()").find(c) != std::string::npos; });
  return key;
}

bool names_points(std::string_view name) {
  return is_one_of(name_key(name), {"points", "coords", "coordinates", "positions", "position",
                                    "pos", "xyz", "xy", "grid"});
}

bool is_geographic(std::string_view name) {
  return is_one_of(name_key(name), {"lon", "lons", "long", "longitude", "lat", "lats", "latitude"});
}

bool is_radius(std::string_view name) {
  const std::string key = name_key(name);
  return key == "r" || key == "radius" || (key.starts_with('r') && means_position(key.substr(1)));
}

bool is_unit(std::string_view text) {
  std::string unit = lower_case(text);
  if (unit.starts_with('[') || unit.starts_with('(') || unit.starts_with("deg")) return true;
  if (unit.size() > 2 && unit.ends_with('s') && !contains(unit, "/")) unit.pop_back();
  return is_length_or_speed(text) || unit.ends_with("meter") || unit.ends_with("metre") ||
         is_one_of(unit, {"in", "inch", "inche", "feet", "micron", "°", "s", "rad"});
}

bool is_time_value(std::string_view name) {
  return is_one_of(name_key(name), {"t", "time", "times"});
}

bool is_time(std::string_view name) {
  return is_one_of(name_key(name), {"t", "time", "times", "timestep", "step", "frame", "snapshot"});
}

std::optional<std::size_t> coordinate_axis(std::string_view name) {
  // "x/D" is x, scaled.
  const std::string key = name_key(name.substr(0, name.find('/')));
  if (key.empty()) return std::nullopt;
  if (is_geographic(key)) return key.starts_with("lon") ? 0 : 1;
  if (is_one_of(key, {"x1", "x2", "x3"})) return static_cast<std::size_t>(key[1] - '1');
  const std::string tail = key.substr(1);
  const std::string head = key.substr(0, key.size() - 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    if (key.front() == letter && (means_position(tail) || tail == std::string{letter} ||
                                  is_one_of(tail, {"", "s", "c", "0", "axis", "var", "1d"}))) {
      return axis;
    }
    if ((key.back() == letter || key.back() == "012"[axis]) && means_position(head)) return axis;
  }
  return std::nullopt;
}

int unit_merit(std::string_view unit) {
  const std::string lower = lower_case(unit);
  if (lower.starts_with("px") || lower.starts_with("pix")) return 1;
  return lower.empty() ? 0 : 2;
}

AxisColumns find_coordinates(std::span<const Column> columns) {
  const auto merit = [&](std::size_t i) {
    return std::tuple(!is_geographic(columns[i].name), unit_merit(columns[i].unit),
                      columns[i].name.size() == 1);
  };
  AxisColumns found;
  AxisColumns rivals;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto axis = coordinate_axis(columns[i].name);
    if (!axis) continue;
    if (!found[*axis] || merit(i) > merit(*found[*axis])) {
      found[*axis] = i;
      rivals[*axis].reset();
    } else if (merit(i) == merit(*found[*axis])) {
      rivals[*axis] = i;
    }
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!found[axis] || !rivals[axis]) continue;
    throw InputError(failure("header_unclear",
                             "both {} and {} could be the {} coordinate; rename or remove one",
                             quote(columns[*found[axis]].label),
                             quote(columns[*rivals[axis]].label), std::string{"xyz"[axis]}));
  }
  const bool on_globe = found[0] && is_geographic(columns[*found[0]].name);
  for (std::size_t i = 0; i < columns.size() && on_globe && !found[2]; ++i) {
    if (is_height(name_key(columns[i].name))) found[2] = i;
  }
  return found;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace clabi::detail
