// Lyapunov exponents as an image.

#include <fmt/format.h>

#include "clabi/io/picture.hpp"
#include "field/matrix.hpp"
#include "field/planes.hpp"
#include "field/seeds/patches.hpp"
#include "io/formats.hpp"
#include "io/lines/ftle_files.hpp"
#include "io/picture/frame.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/grid_values.hpp"
#include "io/picture/scenery/sheet.hpp"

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

Drawing draw_ftle(const FtleField& field, Request options) {
  options.view.reset();
  options.background.clear();
  const Grid& grid = field.grid;
  const Layer layer(grid);
  const Camera camera({}, box_of_layer(grid, layer.plane), options, layer.plane);
  const Transform to_world = camera.from_page(layer.plane).value();
  const GridLocator locator(grid);
  Sheet sheet(camera);
  sheet.sample([&](Spot spot) {
    Point index = locator.index_of(to_world(Point{spot.x, spot.y, 0}));
    index[layer.axis] = static_cast<double>(layer.index);
    if (!locator.holds(index)) return Sheet::Pixel{};
    const float value = interpolated(field.values, {{}, grid.shape}, index);
    return Sheet::Pixel{value, !std::isfinite(value)};
  });
  sheet.paint(as_asked(
      {.caption = caption_of("ftle", false, options), .colored = Colored::image, .map = "viridis"},
      options));
  Drawing drawing = blank_drawing(options);
  drawing.set_image(std::move(sheet.image));
  draw_axes(drawing, camera);
  sheet.scale.draw_bar(drawing, camera.plot());
  draw_title(drawing, options.title);
  if (grid.shape[layer.axis] > 1) {
    std::string text = fmt::format("the middle layer of {}", grid.shape[layer.axis]);
    const std::size_t normal = nearest_axis(layer.plane);
    if (is_aligned(layer.plane))
      text += fmt::format(", at {} = {:g}", "xyz"[normal], layer.plane.point[normal]);
    draw_footnote(drawing, text);
  }
  return drawing;
}

}  // namespace
}  // namespace detail::picture

void write_ftle_picture(const std::filesystem::path& path, const FtleField& field,
                        const PictureOptions& options) {
  const detail::Format& format = detail::output_format(path, detail::FormatUse::picture);
  detail::check_ftle(field);
  const detail::picture::Request request(options);
  detail::picture::check_request(field.grid.bounds(), request);
  detail::OutputFile file(path);
  format.paint(file, detail::picture::draw_ftle(field, request));
  file.commit();
}

}  // namespace clabi
