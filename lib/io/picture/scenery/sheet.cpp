#include "io/picture/scenery/sheet.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
#include "field/planes.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/scalars.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace clabi::detail::picture {
namespace {

ColorChoice background_choice(const Request& options) {
  const std::string& name = options.background;
  const QuantityInfo* quantity = find_quantity(name);
  const FieldArray* array = quantity == nullptr ? find_array(*options.field, name) : nullptr;
  const bool is_magnitude = array != nullptr ? array->components > 1 : name == "velocity";
  const ColorChoice choice{caption_of(name, is_magnitude, options), is_magnitude || name == "speed",
                           has_main_background(options) ? Colored::image : Colored::pale_image};
  return has_main_background(options) ? as_asked(choice, options) : choice;
}

}  // namespace

Sheet::Sheet(const Camera& camera)
    : image(camera.plot(), camera.density()), samples(image.pixels.size()) {}

void Sheet::sample(const std::function<Pixel(Spot)>& at) {
  parallel_for(samples.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) samples[i] = at(image.centre_of(i));
  });
}

void Sheet::paint(const ColorChoice& choice) {
  constexpr std::size_t stride = 17;
  std::vector<double> values;
  for (std::size_t i = 0; i < samples.size(); i += stride) {
    if (!samples[i].is_solid && std::isfinite(samples[i].value)) values.push_back(samples[i].value);
  }
  scale = ColorScale(values, choice);
  std::array<Color, 1024> palette{};
  constexpr double last = palette.size() - 1;
  for (std::size_t i = 0; i < palette.size(); ++i)
    palette[i] = scale.color_at(static_cast<double>(i) / last);
  const auto color_of = [&](double value) {
    return palette[static_cast<std::size_t>(std::lround(scale.level(value) * last))];
  };
  // The usual shade would pass for one of these scales' greys.
  const bool has_greys =
      scale.diverges() || choice.colored == Colored::pale_image || choice.map.starts_with("gray");
  const Color solid = has_greys ? 0x8d7f72 : shade;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].is_solid) {
      image.set(i, solid);
    } else if (std::isfinite(samples[i].value)) {
      image.set(i, color_of(samples[i].value));
    }
  }
  samples = {};
  if (values.empty()) return;
  double lightness = 0;
  for (const double value : values) lightness += lightness_of(color_of(value));
  line_color = lightness > 0.55 * static_cast<double>(values.size()) ? ink : paper;
}

Sheet sheet_of(const Scene& scene) {
  const Request& options = scene.options;
  if (!options.field || !scene.plane || !scene.camera.from_page(*scene.plane)) return {};
  Sheet sheet(scene.camera);
  (options.field->mesh() != nullptr ? sample_mesh : sample_grid)(sheet, scene);
  sheet.paint(options.background.empty() ? ColorChoice{} : background_choice(options));
  return sheet;
}

std::optional<Plane> plane_for_sheet(const VectorField& field, const Box& domain,
                                     const Request& options, const std::optional<Plane>& seen) {
  if (const std::optional<Plane> plane = plane_of(field)) return plane;
  for (const std::size_t axis : {2U, 1U, 0U}) {
    if (field.mesh() != nullptr || field.grid().shape[axis] > 1) continue;
    const Matrix& m = field.grid().direction;
    return Plane{field.grid().position({}), {m[0][axis], m[1][axis], m[2][axis]}};
  }
  if (seen || options.background.empty()) return seen;
  return Camera({}, domain, Request({.field = field})).plane();
}

Point upward_normal(const Plane& plane) {
  using namespace point_arithmetic;
  return std::copysign(1.0, plane.normal[nearest_axis(plane)]) * plane.normal;
}

bool is_shown(const Scene& scene, const Point& p) {
  const Box& box = scene.domain;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double slack = 1e-4 * (box.max[axis] - box.min[axis]);
    if (std::abs(scene.plane->normal[axis]) > 0.999999) continue;
    if (p[axis] < box.min[axis] - slack || p[axis] > box.max[axis] + slack) return false;
  }
  return true;
}

void check_background(const Box& domain, const Request& options) {
  const std::string& name = options.background;
  if (name.empty()) return;
  const Option option{"background"};
  if (!options.field)
    throw InputError(failure("invalid_option", "{} needs the traced field; give it as {}", option,
                             Option{"field"}));
  const VectorField& field = *options.field;
  const QuantityInfo* quantity = find_quantity(name);
  if (quantity == nullptr
          ? find_array(field, name) == nullptr
          : quantity->quantity == Quantity::time || quantity->quantity == Quantity::arc_length) {
    throw InputError(failure("invalid_option",
                             "{} is '{}'; it takes speed, vorticity or one of the field's arrays",
                             option, shortened(name)));
  }
  if (quantity != nullptr && quantity->quantity == Quantity::vorticity &&
      (field.mesh() != nullptr || options.legend.is_map)) {
    throw InputError(
        failure("invalid_option",
                "{} derives no vorticity on a mesh or a map; show it on the lines with {}", option,
                Option{"color_by", "vorticity"}));
  }
  if (!plane_for_sheet(field, domain, options, {})) {
    throw InputError(failure(
        "invalid_option", "{} is for a plane, and this field is not flat; choose a plane with {}",
        option, Option{"slice"}));
  }
}

}  // namespace clabi::detail::picture
