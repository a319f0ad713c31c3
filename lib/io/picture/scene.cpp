#include "io/picture/scene.hpp"

#include <algorithm>

#include "field/planes.hpp"
#include "field/quantities.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/patches.hpp"
#include "io/picture/maps.hpp"
#include "io/picture/request.hpp"
#include "io/picture/scenery/sheet.hpp"

namespace clabi::detail::picture {
namespace {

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

Box whole_domain(Box domain, const PictureOptions& options) {
  const bool has_grid = options.field && options.field->mesh() == nullptr;
  if (options.is_map && goes_round(domain, has_grid ? &options.field->grid() : nullptr))
    domain.max[0] = domain.min[0] + 360;
  return domain;
}

Box shown_domain(const Box& domain, const std::optional<Plane>& section,
                 const PictureOptions& options) {
  // A map keeps all its longitudes.
  if (!section || options.view || (options.is_map && is_aligned(*section))) return domain;
  return domain_in_plane(*options.field, *section, domain);
}

std::optional<Plane> section_of(const std::optional<VectorField>& field) {
  return field && !fills_its_grid(*field) ? plane_of(*field) : std::nullopt;
}

}  // namespace

float Coloring::at(std::size_t point) const {
  if (attribute.values.empty()) return 0;
  if (attribute.components == 1) return attribute.values[point];
  const auto vector = attribute.values.subspan(point * attribute.components, attribute.components);
  if (direction)
    return static_cast<float>(point_arithmetic::dot(*direction, {vector[0], vector[1], vector[2]}));
  double squares = 0;
  for (const double x : vector) squares += x * x;
  return static_cast<float>(std::sqrt(squares));
}

Scene::Scene(const Streamlines& traced, const Box& asked, const PictureOptions& chosen)
    : options(chosen),
      domain(whole_domain(asked, options)),
      lines(options.is_map ? wrapped_lines(traced, domain) : traced),
      section(section_of(options.field)),
      shown(shown_domain(domain, section, options)),
      camera(lines, shown, options, options.view ? std::nullopt : section),
      plane(options.field ? plane_for_sheet(*options.field, domain, options, camera.plane())
                          : camera.plane()) {}

Coloring Scene::coloring(const Attribute& attribute, bool is_first) const {
  Coloring coloring{attribute};
  const QuantityInfo* quantity = find_quantity(attribute.name);
  const bool is_vorticity = quantity != nullptr && quantity->quantity == Quantity::vorticity;
  if (plane && is_vorticity && attribute.components == 3)
    coloring.direction = upward_normal(*plane);
  const bool is_magnitude = attribute.components > 1 && !coloring.direction;
  coloring.choice = {caption_of(attribute.name, is_magnitude, options),
                     is_magnitude || attribute.name == "speed"};
  if (is_first && !has_main_background(options))
    coloring.choice = as_asked(coloring.choice, options);
  return coloring;
}

}  // namespace clabi::detail::picture
