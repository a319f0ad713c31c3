#include "io/picture/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/legend.hpp"
#include "field/lines/quantities.hpp"
#include "field/point_arithmetic.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/picture/camera.hpp"
#include "support/message.hpp"

namespace clabi::detail::picture {
namespace {

void check_colors(const PictureOptions& options) {
  if (!options.color_map.empty() && !find_color_map(options.color_map)) {
    throw InputError(failure("invalid_option",
                             "{} is '{}'; it takes one of {}, with _r after it to reverse it",
                             Option{"color_map"}, shortened(options.color_map), color_map_names()));
  }
  if (!options.color_range) return;
  const auto [low, high] = *options.color_range;
  // In a narrower range, doubles could not tell ticks apart.
  if (high - low > std::max(1e-12 * std::abs(low), 1e-290) && high - low < 1e290) return;
  throw InputError(failure("invalid_option",
                           "{} is {},{}; it takes two finite values, with the lower one first",
                           Option{"color_range"}, low, high));
}

void check_picture_size(const PictureOptions& options) {
  constexpr std::size_t least = 100;
  constexpr std::size_t most = 10'000;
  if (!options.picture_size) return;
  const auto [width, height] = *options.picture_size;
  if (std::min(width, height) >= least && std::max(width, height) <= most) return;
  throw InputError(failure(
      "invalid_option", "{} is {},{}; it takes a width and a height in pixels, each from {} to {}",
      Option{"picture_size"}, width, height, least, most));
}

}  // namespace

void check_request(const Box& domain, const PictureOptions& options) {
  check_colors(options);
  check_picture_size(options);
  if (options.section && !std::isnormal(point_arithmetic::norm(options.section->normal))) {
    throw InputError(
        failure("invalid_option", "{} needs a finite normal that is not zero", Option{"section"}));
  }
  const View view = options.view.value_or(View{});
  if (!std::isfinite(view.azimuth) || !(std::abs(view.elevation) <= 90)) {
    throw InputError(failure(
        "invalid_option", "{} is {},{}; it takes a finite azimuth and an elevation from -90 to 90",
        Option{"view"}, view.azimuth, view.elevation));
  }
  if (!std::ranges::all_of(extent_of(domain),
                           [](double x) { return x >= 0 && std::isfinite(x); })) {
    throw InputError(failure(
        "invalid_domain",
        "the picture's domain runs from {} to {}; it must be finite, with its least corner first",
        fmt::to_string(fmt::join(domain.min, ", ")), fmt::to_string(fmt::join(domain.max, ", "))));
  }
}

PictureOptions with_legend(PictureOptions options) {
  const Legend legend = legend_of(options.field);
  options.is_map = options.is_map || legend.is_map;
  options.units.insert(legend.units.begin(), legend.units.end());
  for (std::size_t axis = legend.is_map ? 2 : 0; axis < 3; ++axis) {
    const std::string& unit = legend.axis_units[axis];
    if (options.axis_labels[axis].empty() && !unit.empty())
      options.axis_labels[axis] = fmt::format("{} ({})", legend.axes[axis], unit);
  }
  return options;
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  return plain_name(text, most_bytes) + (text.size() > most_bytes ? "…" : "");
}

std::string caption_of(const std::string& name, bool is_magnitude, const PictureOptions& options) {
  std::string caption = shortened(name);
  auto unit = options.units.find(name);
  if (const QuantityInfo* quantity = find_quantity(name)) {
    caption = quantity->name;
    for (const std::string_view other : {quantity->name, quantity->array_name}) {
      if (unit == options.units.end()) unit = options.units.find(std::string(other));
    }
    std::ranges::replace(caption, '_', ' ');
  }
  if (name == "ftle") caption = "FTLE";
  if (is_magnitude) caption += " magnitude";
  if (unit == options.units.end() || unit->second.empty()) return caption;
  return fmt::format("{} ({})", caption, shortened(unit->second));
}

ColorChoice as_asked(ColorChoice choice, const PictureOptions& options) {
  if (!options.color_map.empty()) choice.map = options.color_map;
  choice.range = options.color_range;
  return choice;
}

Drawing blank_drawing(const PictureOptions& options) {
  return options.picture_size ? Drawing(PageSize(*options.picture_size)) : Drawing();
}

}  // namespace clabi::detail::picture
