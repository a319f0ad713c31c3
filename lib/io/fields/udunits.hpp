#pragma once

// Units as UDUNITS-2 reads them.

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace clabi::detail {

/// Names the database of units in place of the system's. It must come before any other call here.
void set_unit_database(const std::filesystem::path& path);

/// False if the build has no UDUNITS-2, or its database of units does not load.
bool converts_units();

/// The product of the units `above` over that of the units `below`, if it is a plain number: 1000
/// for km over m. Null too if a unit is unknown, or if the build converts none.
std::optional<double> unit_ratio(const std::vector<std::string_view>& above,
                                 const std::vector<std::string_view>& below);

/// Converts a time between two units such as "hours since 2020-01-01", in the standard calendar.
/// Gives null if either is no such unit, or if the build converts none.
std::optional<double> convert_time(double time, std::string_view from, std::string_view to);

/// Whether `unit` measures what `example` does, as "hPa" does for "Pa".
inline bool is_unit_like(std::string_view unit, std::string_view example) {
  return !unit.empty() && unit_ratio({unit}, {example}).has_value();
}

}  // namespace clabi::detail
