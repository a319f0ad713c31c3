#include "streamlines/flags/picture_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
#include "io/formats.hpp"
#include "io/picture/page/color_maps.hpp"
#include "streamlines/flags/trace_flags.hpp"

namespace clabi::tools {
namespace {

constexpr const char* picture_group = "The picture";

}  // namespace

void add_picture_flags(CommandLine& line, PictureOptions& options) {
  Flags flags = line.group(picture_group);
  const auto text = [&](const char* flag, const char* form, const std::string& help,
                        std::string& target) {
    flags.text(flag, form, help, [&target](const std::string& value) { target = value; });
  };
  text("--color-by", "NAME", "Any name that --attributes takes; default speed", options.color_by);
  text("--background", "NAME", "Drawn behind a plane's lines: speed, vorticity or an array",
       options.background);
  text("--color-map", "NAME",
       "One of " + detail::picture::color_map_names() + "; NAME_r reverses it", options.color_map);
  flags.list("--color-range", "LOW,HIGH", "The ends of the colour bar", [&](const Numbers& n) {
    options.color_range = {n[0], n[1]};
  });
  flags.list("--view", "AZIMUTH,ELEVATION",
             fmt::format("In degrees; default {},{}, or face on for a plane", View{}.azimuth,
                         View{}.elevation),
             [&](const Numbers& n) {
               options.view = View{n[0], n[1]};
             });
  text("--title", "TEXT", "Written above the picture", options.title);
  flags.list(
      "--picture-size", "WIDTH,HEIGHT", "In pixels; an SVG or a PDF has 96 to an inch",
      [&](const Numbers& n) {
        options.picture_size = {whole("--picture-size", n[0], 1), whole("--picture-size", n[1], 1)};
      });
}

void refuse_stray_picture_flags(const CommandLine& line, const Arguments& a) {
  const std::vector<std::string> given = line.given_in(picture_group);
  if (given.empty() || !a.picture.empty()) return;
  throw InputError(fmt::format("{} is for a picture; add --picture NAME.png", given.front()));
}

void add_picture_needs(Arguments& a) {
  if (a.picture.empty()) return;
  const PictureOptions& drawing = a.drawing;
  if (!drawing.color_by.empty()) {
    add_attribute(a.tracing, drawing.color_by);
  } else if (drawing.background.empty()) {
    add_attribute(a.tracing, "speed");
  }
  // A web page offers these, and its particles keep to the time.
  if (detail::output_format(a.picture, detail::FormatUse::picture).show != nullptr) {
    add_attribute(a.tracing, "speed");
    add_attribute(a.tracing, "time");
  }
  // The array of an attribute is read anyway.
  const std::string& name = drawing.background;
  if (!name.empty() && detail::find_quantity(name) == nullptr &&
      std::ranges::count(a.tracing.attributes, name) == 0)
    a.reading.arrays.push_back(name);
}

}  // namespace clabi::tools
