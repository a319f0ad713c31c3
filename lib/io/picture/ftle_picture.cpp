// Lyapunov exponents as an image.

#include <fmt/format.h>

#include "clabi/io/picture.hpp"
#include "field/matrix.hpp"
#include "field/planes.hpp"
#include "field/seeds/patches.hpp"
#include "io/formats.hpp"
#include "io/lines/ftle_files.hpp"
#include "io/picture/colors.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/grid_values.hpp"

namespace clabi {
namespace detail::picture {
namespace {

/// The points of a grid that have one index along an axis.
struct Layer {
  explicit Layer(const Grid& grid) {
    for (std::size_t a = 0; a < 3; ++a) {
      if (grid.shape[a] == 1) axis = a;
    }
    index = grid.shape[axis] / 2;
    Point first{};
    first[axis] = static_cast<double>(index);
    plane.point = grid.position(first);
    for (std::size_t c = 0; c < 3; ++c) plane.normal[c] = grid.direction[c][axis];
  }

  std::size_t axis = 2;
  std::size_t index = 0;
  Plane plane;
};

/// Gives the box around a layer, as a Camera takes it.
Box box_of_layer(const Grid& grid, const Plane& plane) {
  const Transform to_axes = is_aligned(plane) ? Transform{} : inverse({axes_of(plane)});
  Box box = no_box;
  for (const Point& corner : corners_of(grid)) {
    const Point p = to_axes(onto_plane(plane, corner));
    box = around(box, {p, p});
  }
  return box;
}

Drawing draw_ftle(const FtleField& field) {
  const Grid& grid = field.grid;
  const Layer layer(grid);
  const Camera camera({}, box_of_layer(grid, layer.plane), {}, layer.plane);
  const GridLocator locator(grid);
  const std::function value_at = [&](const GridIndex& i) {
    return field.values[i[0] + grid.shape[0] * (i[1] + grid.shape[1] * i[2])];
  };
  Image image(camera.plot(), pixels_a_point);
  std::vector<std::optional<float>> values(image.pixels.size());
  std::vector<double> sample;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::optional<Point> index = locator.index_of(camera.world_at(image.centre_of(i)));
    if (!index) continue;
    (*index)[layer.axis] = static_cast<double>(layer.index);
    const double value = interpolated(*index, value_at);
    values[i] = static_cast<float>(value);
    if (i % 11 == 0) sample.push_back(value);
  }
  const ColorScale scale(sample, false);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const std::optional<float> value = values[i])
      image.pixels[i] = std::isnan(*value) ? shade : ColorScale::color_at(scale.level(*value));
  }
  Drawing drawing;
  drawing.set_image(std::move(image));
  draw_axes(drawing, camera);
  scale.draw_bar(drawing, "FTLE", camera.plot());
  if (grid.shape[layer.axis] > 1) {
    std::string text = fmt::format("the middle layer of {}", grid.shape[layer.axis]);
    const std::size_t normal = nearest_axis(layer.plane);
    if (is_aligned(layer.plane))
      text += fmt::format(", at {} = {:g}", "xyz"[normal], layer.plane.point[normal]);
    drawing.add({text, {0, drawing.bounds().max.y + font_size}});
  }
  return drawing;
}

}  // namespace
}  // namespace detail::picture

void write_picture(const std::filesystem::path& path, const FtleField& field,
                   const PictureOptions& /*options*/) {
  const detail::Format& format = detail::output_format(path, detail::FormatUse::picture);
  detail::check_ftle(field);
  detail::OutputFile file(path);
  format.paint(file, detail::picture::draw_ftle(field));
  file.commit();
}

}  // namespace clabi
