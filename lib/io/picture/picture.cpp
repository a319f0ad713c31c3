#include "clabi/io/picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/planes.hpp"
#include "field/quantities.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/patches.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/line_sample.hpp"
#include "io/picture/outline.hpp"
#include "io/picture/strokes.hpp"

#include "io/formats.hpp"
#include "support/message.hpp"

namespace clabi {
namespace detail::picture {
namespace {

using Painter = decltype(Format::paint);

void check_request(const Box& domain, const View& view) {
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

/// One, or none.
std::vector<Attribute> coloring_attribute(const Streamlines& lines, const std::string& name) {
  if (!name.empty()) return {lines.attribute(name)};
  std::vector<Attribute> all = lines.attributes();
  std::erase_if(all, [](const Attribute& attribute) { return attribute.name != "speed"; });
  return all;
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

/// Gives the part of a plane that is in the field and in `domain`, as a Camera takes it.
Box domain_in_plane(const VectorField& field, const Plane& plane, const Box& domain) {
  const Matrix axes = is_aligned(plane) ? identity_matrix : axes_of(plane);
  const Patches inside(field, plane, domain);
  if (inside.size() == 0) return is_aligned(plane) ? domain : Patches(field, plane).bounds(axes);
  Box box = inside.bounds(axes);
  for (std::size_t axis = 0; axis < 3 && is_aligned(plane); ++axis) {
    box.min[axis] = std::max(box.min[axis], domain.min[axis]);
    box.max[axis] = std::min(box.max[axis], domain.max[axis]);
  }
  return box;
}

Drawing draw(const LineSample& sample, const Box& domain, const PictureOptions& options) {
  const Streamlines& lines = sample.lines();
  const Attribute attribute = lines.attributes().empty() ? Attribute{} : lines.attributes().front();
  const std::optional<VectorField>& field = options.field;
  const std::optional<Plane> plane =
      field && !fills_its_grid(*field) ? plane_of(*field) : std::nullopt;
  const std::optional<Plane> facing = options.view ? std::nullopt : plane;
  const Box shown = field && facing ? domain_in_plane(*field, *facing, domain) : domain;
  const Camera camera(lines, shown, options.view, facing);
  const Curves curves(lines, attribute, camera);
  const ColorScale scale(attribute.values.empty() ? std::vector<double>{} : curves.sample(),
                         attribute.components > 1 || attribute.name == "speed");
  Drawing drawing;
  draw_backdrop(drawing, camera, shown);
  if (field) draw_outline(drawing, camera, *field, plane, domain);
  draw_curves(drawing, curves, scale, camera);
  draw_axes(drawing, camera);
  if (curves.size() == 0) drawing.add({"no lines"});
  Rectangle beside = camera.plot();
  if (!camera.is_flat()) beside = {0.65 * beside.min, 0.65 * beside.max};
  scale.draw_bar(drawing, caption_of(attribute), beside);
  if (sample.one_in() > 1) {
    drawing.add({fmt::format("a random 1 in {} of the lines", sample.one_in()),
                 {0, drawing.bounds().max.y + font_size}});
  }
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
  picture::check_request(domain, options.view.value_or(View{}));
  return detail::open_file_sink(
      path,
      [name = options.color_by](const Streamlines& lines) {
        return picture::coloring_attribute(lines, name);
      },
      [=](detail::OutputFile& file, detail::Attributes) {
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
