#include "io/picture/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "field/lines/quantities.hpp"
#include "field/matrix.hpp"
#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/patches.hpp"
#include "field/storage.hpp"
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

Box whole_domain(Box domain, const Request& options) {
  const bool has_grid = options.field && options.field->mesh() == nullptr;
  if (!options.legend.is_map || !goes_round(domain, has_grid ? &options.field->grid() : nullptr))
    return domain;
  // The longitudes of a bent mesh overlap, and have no first one.
  if (domain.max[0] - domain.min[0] > 361) domain.min[0] = -180;
  domain.max[0] = domain.min[0] + 360;
  return domain;
}

/// Makes each point a line of its own.
Streamlines as_dots(const Streamlines& lines) {
  Streamlines dots;
  LineData& data = FieldAccess::recycle(dots);
  data.to_world = lines.to_world();
  std::ranges::copy(lines.points(), data.points.extend(lines.points().size()).begin());
  for (const Attribute& attribute : lines.attributes()) {
    data.attributes.push_back({attribute.name, attribute.components, {}});
    std::ranges::copy(attribute.values,
                      data.attributes.back().values.extend(attribute.values.size()).begin());
  }
  const std::span<std::uint64_t> offsets = data.offsets.extend(data.points.size());
  std::iota(offsets.begin(), offsets.end(), std::uint64_t{1});
  std::ranges::fill(data.summaries.extend(data.points.size()), LineSummary{});
  return dots;
}

Streamlines lines_shown(const Streamlines& traced, const Box& domain, const Request& options) {
  const Streamlines lines = options.section ? as_dots(traced) : traced;
  return options.legend.is_map ? wrapped_lines(lines, domain) : lines;
}

/// Gives a box around dots in a plane, as a Camera takes it.
Box box_around(const Streamlines& dots, const Plane& plane) {
  const Transform to_axes = inverse({is_aligned(plane) ? identity_matrix : axes_of(plane)});
  Box box = no_box;
  for (const LocalPoint& dot : dots.points()) {
    const Point p = to_axes(dots.to_world()(dot));
    box = around(box, {p, p});
  }
  const Point extent = extent_of(box);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] -= 0.04 * extent[axis];
    box.max[axis] += 0.04 * extent[axis];
  }
  return box;
}

Box shown_domain(const Streamlines& lines, const Box& domain, const std::optional<Plane>& section,
                 const Request& options) {
  if (options.section)
    return lines.points().empty() || options.view ? domain : box_around(lines, *section);
  // A map keeps all its longitudes.
  if (!section || options.view || (options.legend.is_map && is_aligned(*section))) return domain;
  return domain_in_plane(*options.field, *section, domain);
}

Plane plane_of_section(const Section& section) {
  if (section.axis == Section::phi) return {{}, {-std::sin(section.at), std::cos(section.at), 0}};
  Plane plane{{}, {}};
  plane.point.at(section.axis) = section.at;
  plane.normal.at(section.axis) = 1;
  return plane;
}

std::optional<Plane> section_of(const Request& options) {
  // On a map, a section at one level or longitude is seen from above too.
  if (options.section) return options.legend.is_map ? Plane{} : plane_of_section(*options.section);
  const std::optional<VectorField>& field = options.field;
  return field && !fills_its_grid(*field) ? plane_of(*field) : std::nullopt;
}

/// Shows a long time in hours or days, and not in powers of ten of a second.
void choose_unit_of_time(Coloring& coloring) {
  constexpr std::string_view seconds = " (s)";
  std::string& caption = coloring.choice.caption;
  if (!caption.ends_with(seconds) || coloring.choice.range) return;
  float longest = 0;
  for (const float time : coloring.attribute.values) longest = std::fmax(longest, std::abs(time));
  if (longest < 2 * 3600) return;
  const bool is_days = longest > 2 * 86'400;
  coloring.unit = is_days ? 86'400 : 3600;
  caption.replace(caption.size() - seconds.size(), seconds.size(),
                  is_days ? " (days)" : " (hours)");
}

}  // namespace

float Coloring::at(std::size_t point) const {
  if (attribute.values.empty()) return 0;
  if (attribute.components == 1) return attribute.values[point] / unit;
  const auto vector = attribute.values.subspan(point * attribute.components, attribute.components);
  if (direction)
    return static_cast<float>(point_arithmetic::dot(*direction, {vector[0], vector[1], vector[2]}));
  double squares = 0;
  for (const double x : vector) squares += x * x;
  return static_cast<float>(std::sqrt(squares));
}

Scene::Scene(const Streamlines& traced, const Box& asked, const Request& chosen)
    : options(chosen),
      domain(whole_domain(asked, options)),
      lines(lines_shown(traced, domain, options)),
      section(section_of(options)),
      shown(shown_domain(lines, domain, section, options)),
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
  if (quantity != nullptr && quantity->quantity == Quantity::time) choose_unit_of_time(coloring);
  return coloring;
}

}  // namespace clabi::detail::picture
