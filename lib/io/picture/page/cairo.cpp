// PNG and PDF, which Cairo paints.

#include "io/picture/page/drawing.hpp"

#include "clabi/error.hpp"
#include "io/bytes/libraries.hpp"
#include "support/message.hpp"

#ifdef CLABI_HAS_CAIRO
#include <cairo.h>
#include <fmt/format.h>

#ifdef CAIRO_HAS_PDF_SURFACE
#include <cairo-pdf.h>
#endif

#include <memory>
#include <numbers>

namespace clabi::detail::picture {
namespace {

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

/// Cairo only reads the pixels, which must outlive the surface.
Owned<cairo_surface_t> surface_of(const Image& image) {
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(image.pixels.data()));
  const auto columns = static_cast<int>(image.columns);
  return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, columns,
                                              static_cast<int>(image.rows), 4 * columns),
          cairo_surface_destroy};
}

void paint_image(cairo_t* cairo, const Image& image) {
  const auto columns = static_cast<double>(image.columns);
  const auto rows = static_cast<double>(image.rows);
  cairo_save(cairo);
  cairo_translate(cairo, image.place.min.x, image.place.min.y);
  cairo_scale(cairo, image.place.size().x / columns, image.place.size().y / rows);
  cairo_set_source_surface(cairo, surface_of(image).get(), 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_rectangle(cairo, 0, 0, columns, rows);
  cairo_fill(cairo);
  cairo_restore(cairo);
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

void paint_label(cairo_t* cairo, const Label& label, bool as_outlines) {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, label.text.c_str(), &extents);
  cairo_save(cairo);
  cairo_translate(cairo, label.origin().x, label.origin().y);
  if (label.is_turned) cairo_rotate(cairo, -std::numbers::pi / 2);
  cairo_move_to(cairo, -0.5 * static_cast<int>(label.anchor) * extents.x_advance, 0);
  (as_outlines ? cairo_text_path : cairo_show_text)(cairo, label.text.c_str());
  cairo_fill(cairo);
  cairo_restore(cairo);
}

/// The surface is `width` wide in its own unit.
void paint(cairo_surface_t* surface, double width, const Drawing& drawing) {
  const Owned<cairo_t> owner(cairo_create(surface), cairo_destroy);
  cairo_t* cairo = owner.get();
  const Rectangle page = drawing.page();
  set_color(cairo, paper);
  cairo_paint(cairo);
  cairo_scale(cairo, width / page.size().x, width / page.size().x);
  cairo_translate(cairo, -page.min.x, -page.min.y);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  for (const Shape& shape : drawing.shapes_under_image())
    paint_shape(cairo, shape, drawing.path_of(shape));
  if (!drawing.image().pixels.empty()) paint_image(cairo, drawing.image());
  for (const Shape& shape : drawing.shapes_over_image())
    paint_shape(cairo, shape, drawing.path_of(shape));
  set_color(cairo, ink);
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, font_size);
  // As outlines, text does not depend on the desktop's settings for hinting and subpixels.
  const bool as_outlines = cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE;
  for (const Label& label : drawing.labels()) paint_label(cairo, label, as_outlines);
  check_cairo(cairo_status(cairo));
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

std::string encoded_png(cairo_surface_t* surface) {
  std::string png;
  check_cairo(cairo_surface_write_to_png_stream(surface, append_bytes, &png));
  return png;
}

}  // namespace

std::string png_of(const Image& image) { return encoded_png(surface_of(image).get()); }

void write_png(OutputFile& file, const Drawing& drawing) {
  const Spot size =
      drawing.size() ? drawing.size()->pixels : pixels_a_point * drawing.page().size();
  const Owned<cairo_surface_t> surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(size.x),
                                 static_cast<int>(size.y)),
      cairo_surface_destroy);
  paint(surface.get(), size.x, drawing);
  file.write(encoded_png(surface.get()));
}

#ifdef CAIRO_HAS_PDF_SURFACE
void write_pdf(OutputFile& file, const Drawing& drawing) {
  constexpr double points_a_pixel = 72.0 / 96;
  const Spot size =
      drawing.size() ? points_a_pixel * drawing.size()->pixels : drawing.page().size();
  std::string pdf;
  const Owned<cairo_surface_t> surface(
      cairo_pdf_surface_create_for_stream(append_bytes, &pdf, size.x, size.y),
      cairo_surface_destroy);
  paint(surface.get(), size.x, drawing);
  cairo_surface_finish(surface.get());
  check_cairo(cairo_surface_status(surface.get()));
  file.write(pdf);
}
#else
void write_pdf(OutputFile& /*file*/, const Drawing& /*drawing*/) {
  throw InputError(failure("drawing_failed", "this Cairo was built without PDF; write an .svg"));
}
#endif

}  // namespace clabi::detail::picture

#else

namespace clabi::detail::picture {

std::string png_of(const Image& /*image*/) { return {}; }

void write_png(OutputFile& /*file*/, const Drawing& /*drawing*/) {
  throw InputError(optional_cairo.missing_for(".png"));
}

void write_pdf(OutputFile& /*file*/, const Drawing& /*drawing*/) {
  throw InputError(optional_cairo.missing_for(".pdf"));
}

}  // namespace clabi::detail::picture

#endif
