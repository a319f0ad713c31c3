#pragma once

// What the names of a file's axes, and its declarations, say of polar coordinates.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "field/field_source.hpp"

namespace clabi::detail {

/// Theta and phi may each be either angle.
enum class AxisKind { none, radius, height, colatitude, latitude, azimuth, longitude, theta, phi };

constexpr bool is_angle(AxisKind kind) { return kind > AxisKind::height; }

/// Reads names such as r, Theta, phi_deg and r_faces.
AxisKind axis_kind(std::string_view name);

/// Gives a name in lower case, without punctuation and without a word such as "faces" at its end.
std::string axis_stem(std::string_view name);

/// For each axis of a source's grid, the place of its name in a list.
using NamedAxes = std::array<std::optional<std::size_t>, 3>;

/// Picks the axes of a polar grid from a list of names, if it has those. They come in the order
/// (r, theta, phi), (r, phi, z) or (longitude, latitude, r).
std::optional<NamedAxes> polar_axes_among(std::span<const std::string> names);

/// Says whether an angle is in degrees or in radians, if its unit or its name tells.
std::optional<bool> is_in_degrees(std::string_view name, std::string_view unit);

/// Says whether an attribute of this name tells what the coordinates are.
bool declares_system(std::string_view key);
/// Keeps the system that the text of such an attribute names, if it names a polar one.
void take_declaration(AxisEvidence& evidence, std::string_view declaration);

}  // namespace clabi::detail
