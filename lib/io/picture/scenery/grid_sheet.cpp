#include "io/picture/scenery/sheet.hpp"

#include <algorithm>

#include "io/picture/maps.hpp"
#include "io/picture/scenery/grid_values.hpp"
#include "io/picture/scenery/scalars.hpp"

namespace clabi::detail::picture {
namespace {

/// Says whether any vector is masked, or any is zero with zeros next to it along two axes.
bool has_solids(const Scalars& flow) {
  const auto [nx, ny, nz] = flow.region.count;
  const std::vector<float>& v = flow.values;
  for (std::size_t i = 0; i < v.size(); ++i) {
    if (std::isnan(v[i])) return true;
    if (v[i] != 0) continue;
    const int along_x = i % nx + 1 < nx && v[i + 1] == 0 ? 1 : 0;
    const int along_y = i / nx % ny + 1 < ny && v[i + nx] == 0 ? 1 : 0;
    const int along_z = i / nx / ny + 1 < nz && v[i + nx * ny] == 0 ? 1 : 0;
    if (along_x + along_y + along_z >= 2) return true;
  }
  return false;
}

/// Gives the values about some places, with one more on each side for differences.
Region region_about(std::span<const Point> indices, const std::array<std::size_t, 3>& shape) {
  Region region;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto held = [&](double index) {
      return static_cast<std::size_t>(
          std::fmin(std::fmax(index, 0), static_cast<double>(shape[axis] - 1)));
    };
    const auto [low, high] =
        std::ranges::minmax(indices, {}, [&](const Point& p) { return p[axis]; });
    region.first[axis] = held(std::floor(low[axis]) - 1);
    region.count[axis] = held(std::ceil(high[axis]) + 1) - region.first[axis] + 1;
  }
  return region;
}

}  // namespace

void sample_grid(Sheet& sheet, const Scene& scene) {
  const Request& options = scene.options;
  const VectorField& field = *options.field;
  const GridLocator locator(field.grid());
  const Transform to_world = scene.camera.from_page(*scene.plane).value();
  const ChooseRegion choose = [&](const std::array<std::size_t, 3>& shape, Centering centering) {
    const auto [min, max] = sheet.image.place;
    std::vector<Point> corners;
    for (const double x : {min.x, max.x}) {
      for (const double y : {min.y, max.y})
        corners.push_back(
            locator.among_values(locator.index_of(to_world(Point{x, y, 0})), centering));
    }
    return options.legend.is_map ? whole_region(shape, centering) : region_about(corners, shape);
  };
  Scalars flow = flow_of(field, choose);
  if (!has_solids(flow)) flow.values = {};
  const Scalars values =
      options.background.empty()
          ? Scalars{}
          : scalars_of(field, options.background, upward_normal(*scene.plane), choose);
  if (flow.values.empty() && values.values.empty()) return;

  const auto pixel_at = [&](const Point& world) {
    const Point index = locator.index_of(world);
    const auto at = [&](const Scalars& scalars) {
      return interpolated(scalars.values, scalars.region,
                          locator.among_values(index, scalars.centering));
    };
    if (!locator.holds(index)) return Sheet::Pixel{};
    return Sheet::Pixel{values.values.empty() ? NAN : at(values),
                        !flow.values.empty() && !(at(flow) > 0)};
  };
  // A global field's own bounds take in the cell across the seam, which its grid lacks.
  const Box bounds = field.grid().bounds();
  const bool is_closed = goes_round(bounds, &field.grid());
  sheet.sample([&](Spot spot) {
    // A spot exactly on a lone zero would pass for a solid.
    Point p = to_world(Point{spot.x + 1e-3, spot.y + 1e-3, 0});
    if (!options.legend.is_map) return is_shown(scene, p) ? pixel_at(p) : Sheet::Pixel{};
    p[0] -= 360 * std::floor((p[0] - bounds.min[0]) / 360);
    if (!is_closed || p[0] <= bounds.max[0]) return pixel_at(p);
    // The last cell of a global grid reaches back to its first points.
    const double part = (p[0] - bounds.max[0]) / (bounds.min[0] + 360 - bounds.max[0]);
    const Sheet::Pixel west = pixel_at({bounds.max[0], p[1], p[2]});
    const Sheet::Pixel east = pixel_at({bounds.min[0], p[1], p[2]});
    Sheet::Pixel pixel = part < 0.5 ? west : east;
    if (std::isfinite(west.value + east.value))
      pixel.value = std::lerp(west.value, east.value, static_cast<float>(part));
    return pixel;
  });
}

}  // namespace clabi::detail::picture
