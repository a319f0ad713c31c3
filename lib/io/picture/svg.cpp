// Not by Cairo, whose SVG has outlines in place of text and is several times as large.

#include <fmt/format.h>

#include "io/bytes/base64.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/picture/drawing.hpp"

namespace clabi::detail::picture {
namespace {

double hundredths(double number) { return std::round(number * 100) / 100 + 0.0; }

/// A BMP file is far larger than a PNG, but needs no library.
std::string bmp_of(const Image& image) {
  constexpr std::size_t header_size = 54;
  constexpr std::size_t one_plane_of_32_bits = 0x200001;
  const std::size_t size = 4 * image.pixels.size();
  std::string bytes = "BM";
  const auto add = [&](std::initializer_list<std::size_t> words) {
    for (const std::size_t word : words) {
      for (const unsigned shift : {0U, 8U, 16U, 24U}) bytes += static_cast<char>(word >> shift);
    }
  };
  add({header_size + size, 0, header_size});
  add({40, image.columns, image.rows, one_plane_of_32_bits, 0, size, 0, 0, 0, 0});
  for (std::size_t row = image.rows; row-- > 0;) {
    for (std::size_t i = 0; i < image.columns; ++i)
      add({image.pixels[row * image.columns + i] | 0xff000000U});
  }
  return bytes;
}

std::string image_element(const Image& image, Spot corner) {
  const std::string png = png_of(image);
  const std::string bytes = png.empty() ? bmp_of(image) : png;
  return fmt::format(
      "<image x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" "
      "xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"data:image/{};base64,{}\"/>\n",
      hundredths(image.place.min.x - corner.x), hundredths(image.place.min.y - corner.y),
      hundredths(image.place.size().x), hundredths(image.place.size().y),
      png.empty() ? "bmp" : "png", base64_of(std::as_bytes(std::span(bytes))));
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

void write_svg(OutputFile& file, const Drawing& drawing) {
  const Rectangle page = drawing.page();
  file.write(
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}pt\" height=\"{1}pt\" "
                  "viewBox=\"0 0 {0} {1}\">\n"
                  "<rect width=\"{0}\" height=\"{1}\" fill=\"#{2:06x}\"/>\n"
                  "<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
                  page.size().x, page.size().y, paper));
  if (!drawing.image().pixels.empty()) file.write(image_element(drawing.image(), page.min));
  for (const Shape& shape : drawing.shapes()) {
    file.write(path_element(shape, drawing.path_of(shape), page.min));
  }
  file.write(fmt::format(
      "</g>\n<g font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\" font-size=\"{}\" "
      "fill=\"#{:06x}\">\n",
      font_size, ink));
  for (const Label& label : drawing.labels()) file.write(text_element(label, page.min));
  file.write("</g>\n</svg>\n");
}

}  // namespace clabi::detail::picture
