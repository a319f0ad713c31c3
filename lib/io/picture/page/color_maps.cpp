#include "io/picture/page/color_maps.hpp"

#include <algorithm>
#include <array>

namespace clabi::detail::picture {
namespace {

/// These three are samples of the maps by Smith, van der Walt and Firing (CC0), whose lightness
/// rises evenly. Their ends are left out, being too pale for a line on white.
constexpr std::array<Color, 16> viridis{0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d,
                                        0x2c728e, 0x26828e, 0x21918c, 0x1fa088, 0x28ae80, 0x3fbc73,
                                        0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219};
constexpr std::array<Color, 10> plasma{0x0d0887, 0x41049d, 0x6a00a8, 0x8f0da4, 0xb12a90,
                                       0xcc4778, 0xe16462, 0xf2844b, 0xfca636, 0xfcce25};
constexpr std::array<Color, 10> inferno{0x000004, 0x160b39, 0x420a68, 0x6a176e, 0x932667,
                                        0xbc3754, 0xdd513a, 0xf37819, 0xfca50a, 0xf6d746};
/// These are samples of Moreland's diverging map.
constexpr std::array<Color, 11> coolwarm{0x3b4cc0, 0x5977e3, 0x7b9ff9, 0x9ebeff, 0xc0d4f5, 0xdddcdc,
                                         0xf2cbb7, 0xf7ac8e, 0xee8468, 0xd65244, 0xb40426};
constexpr std::array<Color, 2> gray{0x000000, 0xc8c8c8};

constexpr std::array<ColorMap, 5> color_maps{{
    {.name = "viridis", .colors = viridis},
    {.name = "plasma", .colors = plasma},
    {.name = "inferno", .colors = inferno},
    {.name = "gray", .colors = gray, .no_value = 0xd08770},
    {.name = "coolwarm", .colors = coolwarm, .diverges = true, .no_value = ink},
}};

}  // namespace

Color ColorMap::at(double place) const {
  const double index = std::clamp(is_reversed ? 1 - place : place, 0.0, 1.0) *
                       static_cast<double>(colors.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(index), colors.size() - 2);
  return mixed(colors[below], colors[below + 1], index - static_cast<double>(below));
}

std::optional<ColorMap> find_color_map(std::string_view name) {
  const bool is_reversed = name.ends_with("_r");
  if (is_reversed) name.remove_suffix(2);
  for (ColorMap map : color_maps) {
    map.is_reversed = is_reversed;
    if (map.name == name) return map;
  }
  return std::nullopt;
}

std::string color_map_names() {
  std::string names;
  for (const ColorMap& map : color_maps) names.append(names.empty() ? "" : ", ").append(map.name);
  return names;
}

}  // namespace clabi::detail::picture
