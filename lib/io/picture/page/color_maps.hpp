#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/picture/page/drawing.hpp"

namespace clabi::detail::picture {

struct ColorMap {
  /// Takes a place from 0 to 1.
  Color at(double place) const;

  std::string_view name;
  /// They are evenly spaced.
  std::span<const Color> colors;
  /// It is palest in the middle, which stands for 0.
  bool diverges = false;
  /// The colour of NaN differs from all of the map's.
  Color no_value = 0x999999;
  bool is_reversed = false;
};

/// The name may end in "_r", which reverses the map.
std::optional<ColorMap> find_color_map(std::string_view name);
/// Has commas between them.
std::string color_map_names();

}  // namespace clabi::detail::picture
