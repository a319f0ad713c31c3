#include "clabi/io/picture.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "io/formats.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/line_sample.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/outline.hpp"
#include "io/picture/scenery/polar_mesh.hpp"
#include "io/picture/scenery/sheet.hpp"
#include "io/picture/strokes.hpp"
#include "support/message.hpp"

namespace clabi {
namespace detail::picture {
namespace {

/// One, or none.
std::vector<Attribute> coloring_attribute(const Streamlines& lines, const Request& options) {
  if (!options.color_by.empty()) return {lines.attribute(options.color_by)};
  std::vector<Attribute> all = lines.attributes();
  std::erase_if(all, [&](const Attribute& attribute) {
    return attribute.name != "speed" || !options.background.empty();
  });
  return all;
}

/// Gives all the attributes, with the one that colours the lines at the front.
std::vector<Attribute> offered_attributes(const Streamlines& lines, const Request& options) {
  std::vector<Attribute> all = coloring_attribute(lines, options);
  for (const Attribute& attribute : lines.attributes()) {
    if (all.empty() || attribute.name != all[0].name) all.push_back(attribute);
  }
  return all;
}

void draw_outline(Drawing& drawing, const Scene& scene) {
  constexpr Color crease = 0x77777d;
  const Transform to_page = scene.camera.projection();
  const Outline outline = outline_of(scene, &to_page);
  const auto draw_all = [&](const std::vector<Span>& spans, Color color, double width) {
    for (const Span& span : spans) {
      const Point from = to_page(span[0]);
      const Point to = to_page(span[1]);
      drawing.line({from[0], from[1]}, {to[0], to[1]}, color, width);
    }
  };
  draw_all(outline.creases, crease, 0.6);
  draw_all(outline.rim, ink, 0.8);
}

Drawing draw(const Scene& scene, const std::string& footnote) {
  const Camera& camera = scene.camera;
  const std::vector<Attribute> attributes = scene.lines.attributes();
  const Coloring coloring = attributes.empty() ? Coloring{} : scene.coloring(attributes[0], true);
  const Curves curves(scene.lines, coloring, camera);
  Sheet sheet = sheet_of(scene);
  const WallImage walls(walls_of(scene), camera, scene.domain);
  const ColorScale scale = attributes.empty() ? ColorScale(sheet.line_color)
                                              : ColorScale(curves.sample(), coloring.choice);
  Drawing drawing = blank_drawing(scene.options);
  draw_backdrop(drawing, camera, scene.shown);
  if (!sheet.image.is_clear()) drawing.set_image(std::move(sheet.image));
  if (!walls.image().is_clear()) drawing.set_image(walls.image());
  draw_outline(drawing, scene);
  draw_curves(drawing, curves, scale, camera, walls);
  draw_axes(drawing, camera);
  if (curves.size() == 0) drawing.add({"no lines"});
  Rectangle beside = camera.plot();
  if (!camera.is_flat()) beside = {0.65 * beside.min, 0.65 * beside.max};
  scale.draw_bar(drawing, beside);
  sheet.scale.draw_bar(drawing, beside);
  draw_title(drawing, scene.options.title);
  if (!footnote.empty()) draw_footnote(drawing, footnote);
  return drawing;
}

class PictureWriter : public LineWriter {
 public:
  PictureWriter(OutputFile& file, const Format& format, const Box& domain, Request options)
      : file_(file),
        format_(format),
        domain_(domain),
        options_(std::move(options)),
        sample_(format.show != nullptr ? most_points_shown : most_points_drawn) {}

  void write(const Streamlines& lines, Attributes attributes) override {
    sample_.add(lines, attributes);
  }

  void finish() override {
    const Scene scene(sample_.lines(), domain_, options_);
    const std::string footnote =
        sample_.one_in() > 1 ? fmt::format("a random 1 in {} of the lines", sample_.one_in()) : "";
    if (format_.show != nullptr) return format_.show(file_, scene, footnote);
    format_.paint(file_, draw(scene, footnote));
  }

 private:
  /// This is far more than a page can show apart.
  static constexpr std::uint64_t most_points_drawn = 10'000'000;
  /// A file with more would be slow to open.
  static constexpr std::uint64_t most_points_shown = 3'000'000;

  OutputFile& file_;
  const Format& format_;
  Box domain_;
  Request options_;
  LineSample sample_;
};

/// Completes the options from their field, and gives them a field that can be drawn.
Request as_drawn(const PictureOptions& given) {
  Request options(given);
  if (options.section) options.field.reset();
  if (options.field && is_polar(options.field->coordinates()))
    options.field = as_cartesian_mesh(*options.field);
  return options;
}

std::unique_ptr<LineSink> open_sink(const std::filesystem::path& path, const Box& domain,
                                    const Request& options) {
  const Format* format = &output_format(path, FormatUse::picture);
  check_request(domain, options);
  if (options.section && !options.background.empty()) {
    throw InputError(
        failure("invalid_option", "a section has no {}; leave that out", Option{"background"}));
  }
  if (options.field) check_background(domain, options);
  return open_file_sink(
      path,
      [=](const Streamlines& lines) {
        return format->show != nullptr ? offered_attributes(lines, options)
                                       : coloring_attribute(lines, options);
      },
      [=](OutputFile& file, Attributes) {
        check_background(domain, options);
        return std::make_unique<PictureWriter>(file, *format, domain, options);
      });
}

}  // namespace
}  // namespace detail::picture

std::unique_ptr<LineSink> open_picture_file(const std::filesystem::path& path, const Box& domain,
                                            const PictureOptions& options) {
  return detail::picture::open_sink(path, domain, detail::picture::as_drawn(options));
}

void write_picture(const std::filesystem::path& path, const Streamlines& lines, const Box& domain,
                   const PictureOptions& options) {
  const auto file = open_picture_file(path, domain, options);
  file->write(lines);
  file->finish();
}

}  // namespace clabi
