#pragma once

// What the names of columns and arrays say about them.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/tables/table.hpp"

namespace clabi::detail {

/// Splits a label such as "x [mm]" or "U m/s" into name and unit.
Column column_of(std::string_view label);

/// A name in lower case, without spaces and punctuation, for comparing.
std::string name_key(std::string_view name);

/// The axis of a name such as x, Y, Points:2, x-coordinate or lon.
std::optional<std::size_t> coordinate_axis(std::string_view name);

/// Whether an array of this name holds all the coordinates of points.
bool names_points(std::string_view name);

bool is_geographic(std::string_view name);
bool is_radius(std::string_view name);
bool is_time(std::string_view name);
/// The same, without the names that only count the steps.
bool is_time_value(std::string_view name);

/// Whether a cell under a header is a unit: one of a position or a speed, or any in brackets.
bool is_unit(std::string_view text);

using AxisColumns = std::array<std::optional<std::size_t>, 3>;

/// The likeliest column for each axis. Throws InputError if two are equally likely.
AxisColumns find_coordinates(std::span<const Column> columns);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// Ranks the units of columns that share a name: physical units, then pixels, then none.
int unit_merit(std::string_view unit);

}  // namespace clabi::detail
