#pragma once

// Finds the longitudes and latitudes that go with a variable.

#include "clabi/field/geometry.hpp"
#include "io/models/model_source.hpp"

namespace clabi::detail {

/// A longitude and a latitude for each point of a plane, or a list along each of its dimensions.
struct Places {
  const Variable* lon = nullptr;
  const Variable* lat = nullptr;
  ModelPlane plane;
  bool are_lists = false;
};

/// Whether a variable holds true longitudes, for Role::x, or latitudes, for Role::y. Those of a
/// rotated pole are not.
bool is_on_globe_along(const Variable& variable, Role role);

/// The last two dimensions of a variable that are neither time nor of size 1.
std::optional<ModelPlane> plane_of(const VariableFile& file, const Variable& variable);

/// Every pair of a longitude and a latitude with two dimensions.
std::vector<Places> all_places(const VariableFile& file);

/// The places that a variable's `coordinates` attribute names, or else those on its dimensions.
std::optional<Places> places_of(ModelSource& source, const Variable& variable);

/// Gives unit vectors, with NaN for a point that has no place. Null if the numbers cannot be
/// degrees, or all lie in one spot, as in idealized runs.
std::optional<Sheet<Point>> read_places(ModelSource& source, const Places& places);

bool are_same_places(ModelSource& source, const Places& one, const Places& other);

}  // namespace clabi::detail
