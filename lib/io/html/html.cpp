// A user's text is written only as the escaped content of an element, and never into a script.

#include "io/html/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "field/planes.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/html/page_arrays.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/sheet.hpp"
#include "viewer.hpp"

namespace clabi::detail::picture {
namespace {

/// Embedding puts a #line directive before a file's text.
std::string_view embedded_text(std::string_view text) { return text.substr(text.find('\n') + 1); }

void write_html_head(OutputFile& file, const std::string& escaped_title) {
  file.write(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>{}</title>
)",
                         escaped_title.empty() ? "clabi" : escaped_title));
}

std::string tick_elements(const Ruler& ruler) {
  std::string html = fmt::format("<b>{}</b>", xml_escaped(ruler.title));
  for (const auto& [place, text] : ruler.ticks) {
    if (!text.empty())
      html += fmt::format(R"(<i style="bottom:{:.3f}%">{}</i>)", 100 * place, xml_escaped(text));
  }
  return html;
}

/// The script takes the lines' colours from the bar.
std::string color_bar_element(const std::string& id, const ColorScale& scale, bool is_shown) {
  constexpr int intervals = 32;
  constexpr double usual_height = 220;
  std::vector<std::string> colors;
  for (int i = 0; i <= intervals; ++i)
    colors.push_back(fmt::format("#{:06x}", scale.color_at(1.0 * i / intervals)));
  return fmt::format(
      R"html(<figure id="{0}"{1} data-range="{2} {3}" data-logarithmic="{4:d}" data-colors="{5} #{6:06x}"><div style="background:linear-gradient(to top,{7})">{8}</div></figure>)html"
      "\n",
      id, is_shown ? "" : " hidden", scale.low(), scale.high(), scale.is_logarithmic(),
      fmt::join(colors, " "), scale.color_at(NAN), fmt::join(colors, ","),
      tick_elements(scale.ruler(usual_height)));
}

ColorScale scale_of(const Coloring& coloring, std::size_t point_count) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < point_count; i += point_count / 500'000 + 1)
    sample.push_back(coloring.at(i));
  return {sample, coloring.choice};
}

View first_view(const Scene& scene) {
  const Camera& camera = scene.camera;
  if (!camera.is_flat()) return scene.options.view.value_or(View{});
  const Point normal = Transform{camera.to_box().linear}(camera.plane().value().normal);
  constexpr std::array<View, 3> face_on{{{0, 0}, {-90, 0}, {-90, 90}}};
  return face_on[nearest_axis({{}, normal})];
}

void write_axes(OutputFile& file, const Camera& camera, const Point& half_sides) {
  constexpr double usual_length = 420;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = camera.box().min[axis];
    const double high = camera.box().max[axis];
    const Ruler ruler = half_sides[axis] > 0.02
                            ? ruler_of(camera, axis, {usual_length * half_sides[axis], 0})
                            : Ruler{};
    const std::string title = camera.title(axis);
    const char* on_map = axis == 0 ? "longitude" : "latitude";
    file.write(fmt::format(
        R"(<div class="axis" hidden data-range="{} {}" data-half="{}"><span>{}</span>{}</div>)"
        "\n",
        low, high, half_sides[axis], title.empty() ? on_map : xml_escaped(title),
        tick_elements(ruler)));
  }
}

/// Gives the corners of the sheet, as the scripts draw it.
std::vector<Point> corners_of_sheet(const Scene& scene, const Image& image) {
  const Transform to_world = scene.camera.from_page(scene.plane.value()).value();
  std::vector<Point> corners;
  for (const double y : {image.place.min.y, image.place.max.y}) {
    for (const double x : {image.place.min.x, image.place.max.x})
      corners.push_back(to_world(Point{x, y, 0}));
  }
  return corners;
}

}  // namespace

void write_viewer(OutputFile& file, const Scene& scene, const std::string& footnote) {
  const Request& options = scene.options;
  const std::string title = options.title.empty() ? "" : xml_escaped(shortened(options.title, 240));
  const Sheet sheet = sheet_of(scene);
  const PageArrays arrays(file, scene);
  const View view = first_view(scene);
  write_html_head(file, title);
  const std::string size = options.picture_size
                               ? fmt::format(R"( style="width:{}px;height:{}px")",
                                             (*options.picture_size)[0], (*options.picture_size)[1])
                               : "";
  file.write(fmt::format("<style>\n{}</style>\n", embedded_text(viewer::style)));
  file.write(fmt::format(R"(<main{} data-view="{} {}" data-flat="{:d}" data-color="#{:06x}">
<canvas id="picture"></canvas><canvas id="labels" tabindex="0"></canvas>
<h1>{}</h1><output id="reading"></output><footer>{}</footer>
)",
                         size, view.azimuth, view.elevation, scene.camera.is_flat(),
                         sheet.line_color, title, scene.lines.size() == 0 ? "no lines" : footnote));
  write_axes(file, scene.camera, arrays.half_sides());

  const std::vector<Attribute> attributes = scene.lines.attributes();
  const bool starts_colored = !attributes.empty() && !has_main_background(options) &&
                              (!options.color_by.empty() || attributes[0].name == "speed");
  std::string choices;
  std::string bars;
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const Coloring coloring = scene.coloring(attributes[i], i == 0);
    const ColorScale scale = scale_of(coloring, scene.lines.points().size());
    const char* role = attributes[i].name == "IntegrationTime" ? "time"
                       : attributes[i].name == "speed"         ? "speed"
                                                               : "";
    choices += fmt::format(R"(<option value="{}" data-role="{}">{}</option>)", i, role,
                           xml_escaped(scale.caption()));
    bars += color_bar_element(fmt::format("bar-{}", i), scale, false);
    arrays.write_values(fmt::format("values-{}", i), coloring);
  }
  if (!sheet.scale.is_empty()) bars += color_bar_element("bar-background", sheet.scale, true);
  file.write(fmt::format(R"(<aside>{}</aside>
<nav><select aria-label="Colour by">{}<option value=""{}>one colour</option></select>
<button id="play">Play</button><button id="reset">Reset view</button></nav>
</main>
)",
                         bars, choices, starts_colored ? "" : " selected"));
  arrays.write_lines();
  arrays.write_scenery();
  if (!sheet.image.is_clear()) {
    arrays.write_points("sheet-corners", corners_of_sheet(scene, sheet.image));
    file.write(
        fmt::format("<img id=\"sheet\" alt=\"\" hidden src=\"{}\">\n", data_url_of(sheet.image)));
  }
  file.write(fmt::format("<script type=\"module\">\n{}{}{}</script>\n</html>\n",
                         embedded_text(viewer::model), embedded_text(viewer::painter),
                         embedded_text(viewer::controls)));
}

void write_still_html(OutputFile& file, const Drawing& drawing) {
  write_html_head(file, "");
  file.write("<style>svg { max-width: 100%; height: auto; }</style>\n");
  write_svg_element(file, drawing);
  file.write("</html>\n");
}

}  // namespace clabi::detail::picture
