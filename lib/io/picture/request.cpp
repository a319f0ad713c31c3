#include "io/picture/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/picture/camera.hpp"
#include "support/message.hpp"

namespace clabi::detail::picture {
namespace {

void check_colors(const Request& options) {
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

void check_picture_size(const Request& options) {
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

void check_request(const Box& domain, const Request& options) {
  check_colors(options);
  check_picture_size(options);
  if (options.section && !std::isfinite(options.section->at)) {
    throw InputError(failure("invalid_option", "{} is at {}; it takes a finite place",
                             Option{"section"}, options.section->at));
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

Request::Request(const PictureOptions& options)
    : PictureOptions(options), legend(legend_of(options.field)) {}

std::string Request::axis_label(std::size_t axis) const {
  const std::string& unit = legend.axis_units[axis];
  // A map's ticks name their sides.
  if (unit.empty() || (legend.is_map && axis < 2)) return "";
  return fmt::format("{} ({})", legend.axes[axis], unit);
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  return plain_name(text, most_bytes) + (text.size() > most_bytes ? "…" : "");
}

std::string caption_of(const std::string& name, bool is_magnitude, const Request& options) {
  std::string caption = shortened(name);
  auto unit = options.legend.units.find(name);
  if (const QuantityInfo* quantity = find_quantity(name)) {
    caption = quantity->name;
    for (const std::string_view other : {quantity->name, quantity->array_name}) {
      if (unit == options.legend.units.end()) unit = options.legend.units.find(std::string(other));
    }
    std::ranges::replace(caption, '_', ' ');
  }
  if (name == "ftle") caption = "FTLE";
  if (is_magnitude) caption += " magnitude";
  if (unit == options.legend.units.end() || unit->second.empty()) return caption;
  return fmt::format("{} ({})", caption, shortened(unit->second));
}

ColorChoice as_asked(ColorChoice choice, const Request& options) {
  if (!options.color_map.empty()) choice.map = options.color_map;
  choice.range = options.color_range;
  return choice;
}

Drawing blank_drawing(const Request& options) {
  return options.picture_size ? Drawing(PageSize(*options.picture_size)) : Drawing();
}

}  // namespace clabi::detail::picture
