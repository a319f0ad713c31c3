// Not by Cairo, whose SVG has outlines in place of text and is several times as large.

#include <fmt/format.h>

#include "io/bytes/plain_names.hpp"
#include "io/picture/page/drawing.hpp"

namespace clabi::detail::picture {
namespace {

double hundredths(double number) { return std::round(number * 100) / 100 + 0.0; }

std::string image_element(const Image& image, Spot corner) {
  return fmt::format(
      "<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" "
      "xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"{}\"/>\n",
      hundredths(image.place.min.x - corner.x), hundredths(image.place.min.y - corner.y),
      hundredths(image.place.size().x), hundredths(image.place.size().y), data_url_of(image));
}

std::string path_element(const Shape& shape, std::span<const Spot> path, Spot corner) {
  std::string text = "<path d=\"";
  const auto out = std::back_inserter(text);
  for (const Spot& spot : path) {
    fmt::format_to(out, "{}{} {}", &spot == path.data() ? 'M' : 'L', hundredths(spot.x - corner.x),
                   hundredths(spot.y - corner.y));
  }
  if (shape.pen == Pen::fill) {
    fmt::format_to(out, "z\" fill=\"#{:06x}\"/>\n", shape.color);
  } else {
    fmt::format_to(out, "\" stroke=\"#{:06x}\" stroke-width=\"{}\"{}/>\n", shape.color,
                   hundredths(shape.width),
                   shape.pen == Pen::butt ? " stroke-linecap=\"butt\"" : "");
  }
  return text;
}

std::string text_element(const Label& label, Spot corner) {
  constexpr std::array<const char*, 3> anchors{"start", "middle", "end"};
  const double x = hundredths(label.origin().x - corner.x);
  const double y = hundredths(label.origin().y - corner.y);
  return fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                     anchors[static_cast<std::size_t>(label.anchor)],
                     label.is_turned ? fmt::format(" transform=\"rotate(-90 {} {})\"", x, y) : "",
                     xml_escaped(label.text));
}

}  // namespace

void write_svg_element(OutputFile& file, const Drawing& drawing) {
  const Rectangle page = drawing.page();
  const Spot size = drawing.size() ? drawing.size()->pixels : page.size();
  file.write(
      fmt::format("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{3}{5}\" height=\"{4}{5}\" "
                  "viewBox=\"0 0 {0} {1}\">\n"
                  "<rect width=\"{0}\" height=\"{1}\" fill=\"#{2:06x}\"/>\n"
                  "<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
                  hundredths(page.size().x), hundredths(page.size().y), paper, size.x, size.y,
                  drawing.size() ? "px" : "pt"));
  const auto write_all = [&](std::span<const Shape> shapes) {
    for (const Shape& shape : shapes)
      file.write(path_element(shape, drawing.path_of(shape), page.min));
  };
  write_all(drawing.shapes_under_image());
  if (!drawing.image().pixels.empty()) file.write(image_element(drawing.image(), page.min));
  write_all(drawing.shapes_over_image());
  file.write(fmt::format(
      "</g>\n<g font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\" font-size=\"{}\" "
      "fill=\"#{:06x}\">\n",
      font_size, ink));
  for (const Label& label : drawing.labels()) file.write(text_element(label, page.min));
  file.write("</g>\n</svg>\n");
}

void write_svg(OutputFile& file, const Drawing& drawing) {
  file.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  write_svg_element(file, drawing);
}

}  // namespace clabi::detail::picture
