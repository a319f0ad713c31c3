#include "io/picture/drawing.hpp"

#include "clabi/error.hpp"
#include "io/bytes/libraries.hpp"
#include "support/message.hpp"

#ifdef CLABI_HAS_CAIRO
#include <cairo.h>
#include <fmt/format.h>

#include <memory>
#include <numbers>

namespace clabi::detail::picture {
namespace {

/// About 300 dots an inch across the text of a page.
constexpr double pixels_a_point = 3;

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

void check_cairo(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return;
  throw SystemError(failure("drawing_failed",
                            "Cairo could not draw the picture: {}; an .svg needs no Cairo",
                            cairo_status_to_string(status)));
}

void set_color(cairo_t* cairo, Color color) {
  const auto level = [color](unsigned shift) { return (color >> shift & 0xffU) / 255.0; };
  cairo_set_source_rgb(cairo, level(16), level(8), level(0));
}

void paint_shape(cairo_t* cairo, const Shape& shape, std::span<const Spot> path) {
  set_color(cairo, shape.color);
  for (const Spot spot : path) cairo_line_to(cairo, spot.x, spot.y);
  if (shape.pen == Pen::fill) {
    cairo_fill(cairo);
    return;
  }
  cairo_set_line_width(cairo, shape.width);
  cairo_set_line_cap(cairo, shape.pen == Pen::butt ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
  cairo_stroke(cairo);
}

void paint_label(cairo_t* cairo, const Label& label) {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, label.text.c_str(), &extents);
  cairo_save(cairo);
  cairo_translate(cairo, label.origin().x, label.origin().y);
  if (label.is_turned) cairo_rotate(cairo, -std::numbers::pi / 2);
  cairo_move_to(cairo, -0.5 * static_cast<int>(label.anchor) * extents.x_advance, 0);
  // As outlines, text does not depend on the desktop's settings for hinting and subpixels.
  cairo_text_path(cairo, label.text.c_str());
  cairo_fill(cairo);
  cairo_restore(cairo);
}

void paint(cairo_t* cairo, const Drawing& drawing) {
  set_color(cairo, paper);
  cairo_paint(cairo);
  cairo_scale(cairo, pixels_a_point, pixels_a_point);
  cairo_translate(cairo, -drawing.page().min.x, -drawing.page().min.y);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  for (const Shape& shape : drawing.shapes()) paint_shape(cairo, shape, drawing.path_of(shape));
  set_color(cairo, ink);
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, font_size);
  for (const Label& label : drawing.labels()) paint_label(cairo, label);
}

/// No exception may pass through Cairo.
cairo_status_t append_bytes(void* text, const unsigned char* bytes, unsigned count) noexcept {
  try {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), count);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

}  // namespace

void write_png(OutputFile& file, const Drawing& drawing) {
  const Spot size = pixels_a_point * drawing.page().size();
  const Owned<cairo_surface_t> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(size.x),
                                 static_cast<int>(size.y)),
      cairo_surface_destroy);
  const Owned<cairo_t> cairo(cairo_create(surface.get()), cairo_destroy);
  paint(cairo.get(), drawing);
  check_cairo(cairo_status(cairo.get()));
  std::string png;
  check_cairo(cairo_surface_write_to_png_stream(surface.get(), append_bytes, &png));
  file.write(png);
}

}  // namespace clabi::detail::picture

#else

namespace clabi::detail::picture {

void write_png(OutputFile& /*file*/, const Drawing& /*drawing*/) {
  throw InputError(optional_cairo.missing_for(".png"));
}

}  // namespace clabi::detail::picture

#endif
