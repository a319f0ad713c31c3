#include "io/coordinates/axis_names.hpp"

#include <algorithm>

#include "io/tables/column_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

AxisKind kind_of_word(std::string_view word) {
  using enum AxisKind;
  if (is_one_of(word, {"r", "radius", "radii", "radial", "rad", "rho", "range"})) return radius;
  if (is_one_of(word, {"z", "height", "axial"})) return height;
  if (is_one_of(word, {"theta", "th", "θ"})) return theta;
  if (is_one_of(word, {"phi", "ph", "φ", "ϕ", "angle"})) return phi;
  if (is_one_of(word, {"colatitude", "colat"})) return colatitude;
  if (is_one_of(word, {"lat", "latitude", "elevation"})) return latitude;
  if (is_one_of(word, {"lon", "longitude"})) return longitude;
  return word == "azimuth" ? azimuth : none;
}

/// Ranks the names of one kind. A density is often called rho, and a distance range.
int axis_name_merit(std::string_view name) {
  const std::string stem = axis_stem(name);
  if (is_one_of(stem, {"rho", "range", "rad", "angle", "elevation", "th", "ph"})) return 1;
  return stem == name_key(name) ? 3 : 2;
}

}  // namespace

std::string axis_stem(std::string_view name) {
  std::string key = name_key(split(name, "[(").front());
  for (const std::string_view end :
       {"degrees", "deg",  "radians",     "rad",        "faces",   "face",   "edges", "edge",
        "nodes",   "node", "centers",     "center",     "centres", "centre", "cells", "cell",
        "half",    "stag", "coordinates", "coordinate", "coords",  "coord",  "f",     "c"}) {
    if (key.size() > end.size() && key.ends_with(end))
      return key.substr(0, key.size() - end.size());
  }
  return key;
}

AxisKind axis_kind(std::string_view name) {
  const std::string stem = axis_stem(name);
  // A dimension may be named for its count, as ntheta is.
  if (is_one_of(stem, {"nr", "ntheta", "nphi", "nz"})) return kind_of_word(stem.substr(1));
  return kind_of_word(stem);
}

std::optional<NamedAxes> polar_axes_among(std::span<const std::string> names) {
  using enum AxisKind;
  const auto best = [&](AxisKind kind) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (axis_kind(names[i]) != kind) continue;
      if (!found || axis_name_merit(names[i]) > axis_name_merit(names[*found])) found = i;
    }
    return found;
  };
  const std::optional<std::size_t> r = best(radius);
  if (best(longitude) && best(latitude)) {
    if (!r || axis_name_merit(names[*r]) == 1) return std::nullopt;
    return NamedAxes{best(longitude), best(latitude), r};
  }
  std::vector<std::size_t> angles;
  for (const AxisKind kind : {colatitude, latitude, theta, phi, azimuth, longitude}) {
    if (const auto i = best(kind)) angles.push_back(*i);
  }
  // Without a radius and another angle, a longitude or a latitude is the axis of a flat section.
  if (!r || angles.size() < 2 || best(height))
    std::erase_if(angles, [&](std::size_t i) { return is_geographic(axis_stem(names[i])); });
  if (r && best(height))
    return NamedAxes{r, angles.empty() ? std::nullopt : std::optional(angles.back()), best(height)};
  if (angles.size() > 1) return NamedAxes{r, angles.front(), angles.back()};
  // By itself, theta may be a level of potential temperature.
  if (r && !angles.empty()) return NamedAxes{r, angles.front(), std::nullopt};
  return std::nullopt;
}

std::optional<bool> is_in_degrees(std::string_view name, std::string_view unit) {
  const std::string text = lower_case(unit.empty() ? name : unit);
  if (contains(text, "deg") || contains(text, "°")) return true;
  return contains(text, "rad") ? std::optional(false) : std::nullopt;
}

bool declares_system(std::string_view key) {
  const std::string name = lower_case(key);
  return name.starts_with("coord") || name.starts_with("geom") || name == "grid_type" ||
         name == "gridtype";
}

void take_declaration(AxisEvidence& evidence, std::string_view declaration) {
  const std::string text = lower_case(declaration);
  // Map projections have these words in their names too.
  if (contains(text, "stereo") || contains(text, "equidistant") || contains(text, "mercator"))
    return;
  using enum AxisEvidence::System;
  if (contains(text, "spherical")) {
    evidence.system = spherical;
  } else if (contains(text, "polar")) {
    evidence.system = polar;
  } else if (contains(text, "cylindrical")) {
    evidence.system = cylindrical;
  }
}

}  // namespace clabi::detail
