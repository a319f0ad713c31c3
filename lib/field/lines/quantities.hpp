#pragma once

// The attributes that come from the vectors themselves.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace clabi::detail {

enum class Quantity { time, arc_length, speed, velocity, vorticity };

struct QuantityInfo {
  Quantity quantity;
  /// What asks for it.
  std::string_view name;
  /// What it is called in a result: VTK's name, where VTK has one.
  std::string_view array_name;
  std::size_t components;
};

inline constexpr std::array<QuantityInfo, 5> quantities{{
    {Quantity::time, "time", "IntegrationTime", 1},
    {Quantity::arc_length, "arc_length", "arc_length", 1},
    {Quantity::speed, "speed", "speed", 1},
    {Quantity::velocity, "velocity", "velocity", 3},
    {Quantity::vorticity, "vorticity", "Vorticity", 3},
}};

/// This attribute of pathlines says how long after the first snapshot each was released.
inline constexpr std::string_view release_time_name = "release_time";

/// By either name. Any other is that of one of the field's arrays, and gives null.
inline const QuantityInfo* find_quantity(std::string_view name) {
  const auto* found = std::ranges::find_if(quantities, [&](const QuantityInfo& info) {
    return name == info.name || name == info.array_name;
  });
  return found != quantities.end() ? found : nullptr;
}

}  // namespace clabi::detail
