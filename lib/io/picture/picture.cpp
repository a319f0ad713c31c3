#include "clabi/io/picture.hpp"

#include <fmt/format.h>

#include "io/formats.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/line_sample.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/outline.hpp"
#include "io/picture/scenery/sheet.hpp"
#include "io/picture/strokes.hpp"

namespace clabi {
namespace detail::picture {
namespace {

using Painter = decltype(Format::paint);

/// One, or none.
std::vector<Attribute> coloring_attribute(const Streamlines& lines, const PictureOptions& options) {
  if (!options.color_by.empty()) return {lines.attribute(options.color_by)};
  std::vector<Attribute> all = lines.attributes();
  std::erase_if(all, [&](const Attribute& attribute) {
    return attribute.name != "speed" || !options.background.empty();
  });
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

Drawing draw(const LineSample& sample, const Box& domain, const PictureOptions& options) {
  const Scene scene(sample.lines(), domain, options);
  const Camera& camera = scene.camera;
  const std::vector<Attribute> attributes = scene.lines.attributes();
  const Coloring coloring = attributes.empty() ? Coloring{} : scene.coloring(attributes[0], true);
  const Curves curves(scene.lines, coloring, camera);
  Sheet sheet = sheet_of(scene);
  const WallImage walls(walls_of(scene), camera, scene.domain);
  const ColorScale scale = attributes.empty() ? ColorScale(sheet.line_color)
                                              : ColorScale(curves.sample(), coloring.choice);
  Drawing drawing = blank_drawing(options);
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
  draw_title(drawing, options.title);
  if (sample.one_in() > 1)
    draw_footnote(drawing, fmt::format("a random 1 in {} of the lines", sample.one_in()));
  return drawing;
}

class PictureWriter : public LineWriter {
 public:
  PictureWriter(OutputFile& file, Painter painter, const Box& domain, PictureOptions options)
      : file_(file), painter_(painter), domain_(domain), options_(std::move(options)) {}

  void write(const Streamlines& lines, Attributes attributes) override {
    sample_.add(lines, attributes);
  }
  void finish() override { painter_(file_, draw(sample_, domain_, options_)); }

 private:
  /// Far more than a page can show apart.
  static constexpr std::uint64_t most_points = 10'000'000;

  OutputFile& file_;
  Painter painter_;
  Box domain_;
  PictureOptions options_;
  LineSample sample_{most_points};
};

}  // namespace
}  // namespace detail::picture

std::unique_ptr<LineSink> open_picture_file(const std::filesystem::path& path, const Box& domain,
                                            const PictureOptions& options) {
  namespace picture = detail::picture;
  const picture::Painter painter = detail::output_format(path, detail::FormatUse::picture).paint;
  picture::check_request(domain, options);
  if (options.field) picture::check_background(domain, options);
  return detail::open_file_sink(
      path,
      [options](const Streamlines& lines) { return picture::coloring_attribute(lines, options); },
      [=](detail::OutputFile& file, detail::Attributes) {
        picture::check_background(domain, options);
        return std::make_unique<picture::PictureWriter>(file, painter, domain, options);
      });
}

void write_picture(const std::filesystem::path& path, const Streamlines& lines, const Box& domain,
                   const PictureOptions& options) {
  const auto file = open_picture_file(path, domain, options);
  file->write(lines);
  file->finish();
}

}  // namespace clabi
