#include "clabi/io/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/quantities.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/strokes.hpp"
#include "io/plain_names.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail::picture {
namespace {

using Painter = void (*)(OutputFile&, const Drawing&);

Painter painter_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".svg") return write_svg;
  if (extension == ".png") {
#ifdef CLABI_HAS_CAIRO
    return write_png;
#else
    throw InputError(
        ".png needs Cairo, and clabi was built without it; draw an .svg, or install libcairo2-dev "
        "and build it again");
#endif
  }
  throw InputError(fmt::format("cannot draw {}: the name must end in .png or .svg", path.string()));
}

void check_request(const Box& domain, const View& view) {
  if (!std::isfinite(view.azimuth) || !(std::abs(view.elevation) <= 90)) {
    throw InputError(
        fmt::format("view is {},{}; it takes a finite azimuth and an elevation from -90 to 90",
                    view.azimuth, view.elevation));
  }
  if (!std::ranges::all_of(extent_of(domain),
                           [](double x) { return x >= 0 && std::isfinite(x); })) {
    throw InputError(fmt::format(
        "the picture's domain runs from {} to {}; it must be finite, with its least corner first",
        fmt::join(domain.min, ", "), fmt::join(domain.max, ", ")));
  }
}

Attribute coloring_attribute(const Streamlines& lines, const std::string& name) {
  if (!name.empty()) return lines.attribute(name);
  const std::vector<Attribute> all = lines.attributes();
  const auto speed = std::ranges::find(all, "speed", &Attribute::name);
  return speed != all.end() ? *speed : Attribute{};
}

std::string caption_of(const Attribute& attribute) {
  constexpr std::size_t most_bytes = 60;
  const QuantityInfo* quantity = find_quantity(attribute.name);
  std::string name = plain_name(attribute.name);
  if (name.size() > most_bytes) name = plain_name(name, most_bytes) + "…";
  if (quantity != nullptr) {
    name = quantity->name;
    std::ranges::replace(name, '_', ' ');
  }
  return attribute.components > 1 ? name + " magnitude" : name;
}

Drawing draw(const Streamlines& lines, const Box& domain, const PictureOptions& options) {
  const Attribute attribute = coloring_attribute(lines, options.color_by);
  const Camera camera(lines, domain, options.view);
  const Curves curves(lines, attribute, camera);
  const ColorScale scale(attribute.values.empty() ? std::vector<double>{} : curves.sample(),
                         attribute.components > 1 || attribute.name == "speed");
  Drawing drawing;
  draw_backdrop(drawing, camera, domain);
  draw_curves(drawing, curves, scale, camera);
  draw_axes(drawing, camera);
  if (curves.size() == 0) drawing.add({"no lines"});
  Rectangle beside = camera.plot();
  if (!camera.is_flat()) beside = {0.65 * beside.min, 0.65 * beside.max};
  scale.draw_bar(drawing, caption_of(attribute), beside);
  return drawing;
}

class PictureFile : public LineSink {
 public:
  PictureFile(const std::filesystem::path& path, const Box& domain, PictureOptions options)
      : path_(path), domain_(domain), options_(std::move(options)), painter_(painter_for(path)) {
    check_request(domain, options_.view.value_or(View{}));
    const OutputFile trial(path);
  }

  void write(const Streamlines& lines) override {
    OutputFile file(path_);
    painter_(file, draw(lines, domain_, options_));
    file.commit();
  }

 private:
  std::filesystem::path path_;
  Box domain_;
  PictureOptions options_;
  Painter painter_;
};

}  // namespace
}  // namespace detail::picture

std::unique_ptr<LineSink> open_picture_file(const std::filesystem::path& path, const Box& domain,
                                            const PictureOptions& options) {
  return std::make_unique<detail::picture::PictureFile>(path, domain, options);
}

void write_picture(const std::filesystem::path& path, const Streamlines& lines, const Box& domain,
                   const PictureOptions& options) {
  open_picture_file(path, domain, options)->write(lines);
}

}  // namespace clabi
