#include "io/picture/scenery/sheet.hpp"

#include <algorithm>

#include "field/mesh/mesh_data.hpp"
#include "field/point_arithmetic.hpp"
#include "field/seeds/patches.hpp"
#include "io/picture/maps.hpp"
#include "io/picture/scenery/cell_faces.hpp"
#include "io/picture/scenery/scalars.hpp"

namespace clabi::detail::picture {
namespace {

/// Gives the values at the corners of a section's triangle, which lie on its cell's edges.
std::array<float, 4> on_section(const Patch& triangle, const CellTable& table,
                                const std::array<float, 8>& values) {
  using namespace point_arithmetic;
  const std::array<Point, 8> corners = patch_of(table, triangle.rank).corners;
  std::array<float, 4> result{};
  for (std::size_t i = 0; i < 4; ++i) {
    double least = HUGE_VAL;
    for (std::size_t a = 0; a < 8; ++a) {
      for (const std::size_t b : {a | 1U, a | 2U, a | 4U}) {
        if (corners[a] == corners[b]) continue;
        const Point edge = corners[b] - corners[a];
        const Point offset = triangle.corners[i] - corners[a];
        const double part = std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0);
        const double distance = norm(offset - part * edge);
        if (!(distance < least)) continue;
        least = distance;
        result[i] = std::lerp(values[a], values[b], static_cast<float>(part));
      }
    }
  }
  return result;
}

class QuadPainter {
 public:
  QuadPainter(Sheet& sheet, const Scene& scene)
      : sheet_(sheet), to_page_(scene.camera.projection()), is_map_(scene.options.legend.is_map) {}

  /// The corners have the codes r + 2 s.
  void paint(std::array<Point, 4> corners, const std::array<float, 4>& values, bool is_solid) {
    if (!is_map_) return paint_once(corners, values, is_solid);
    // A cell on the seam shows on both sides of a map.
    const double first = corners[0][0];
    for (Point& corner : corners) corner[0] = first + std::remainder(corner[0] - first, 360) - 720;
    for (int turn = -1; turn <= 1; ++turn) {
      for (Point& corner : corners) corner[0] += 360;
      paint_once(corners, values, is_solid);
    }
  }

 private:
  void paint_once(const std::array<Point, 4>& corners, const std::array<float, 4>& values,
                  bool is_solid) {
    const auto spot = [&](std::size_t corner) {
      const Point p = to_page_(corners[corner]);
      return Spot{p[0], p[1]};
    };
    for (const std::size_t side : {1U, 2U}) {
      sheet_.image.for_each_pixel_in({spot(0), spot(side), spot(3)}, [&](std::size_t pixel,
                                                                         const Point& weights) {
        const double value = point_arithmetic::dot(weights, {values[0], values[side], values[3]});
        sheet_.samples[pixel] = {static_cast<float>(value), is_solid};
      });
    }
  }

  Sheet& sheet_;
  Transform to_page_;
  bool is_map_;
};

/// The land of a curvilinear map is its hidden cells.
void paint_hidden_cells(QuadPainter& painter, const Mesh& mesh) {
  SourceCell cell;
  for (const BlockReader& block : MeshData::of(mesh).readers()) {
    for (std::size_t i = 0; i < block.cell_count(); ++i) {
      if (!block.is_hidden(i)) continue;
      block.read_cell(i, cell);
      if (cell.nodes.size() != 4) continue;
      std::array<Point, 4> corners{};
      for (std::size_t c = 0; c < 4; ++c)
        corners[c] = block.point(cell.nodes[c] - block.first_point());
      const auto is_finite = [](const Point& p) { return std::isfinite(p[0] + p[1] + p[2]); };
      if (std::ranges::all_of(corners, is_finite)) painter.paint(corners, {}, true);
    }
  }
}

}  // namespace

void sample_mesh(Sheet& sheet, const Scene& scene) {
  const Request& options = scene.options;
  const VectorField& field = *options.field;
  QuadPainter painter(sheet, scene);
  const Transform to_world = scene.camera.from_page(*scene.plane).value();
  // Whatever no cell covers is solid, except beyond the edge of a regional curvilinear map.
  if (options.legend.is_map && !goes_round(scene.domain, nullptr) &&
      std::ranges::all_of(MeshData::of(*field.mesh()).readers(), &BlockReader::is_structured)) {
    paint_hidden_cells(painter, *field.mesh());
  } else {
    std::ranges::fill(sheet.samples, Sheet::Pixel{NAN, true});
  }
  const Scalars flow = flow_of(field, whole_region);
  const Scalars values = options.background.empty() ? Scalars{}
                                                    : scalars_of(field, options.background,
                                                                 scene.plane->normal, whole_region);
  const Patches patches(field, scene.plane);
  const CellTable& table = *patches.table();
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const Patch patch = patches[i];
    std::array<float, 4> own{NAN, NAN, NAN, NAN};
    if (!values.values.empty()) {
      const std::array<float, 8> all = values_at_corners(table, patch.rank, values);
      own = table.dimension == 3 ? on_section(patch, table, all)
                                 : std::array{all[0], all[1], all[2], all[3]};
    }
    const auto& c = patch.corners;
    painter.paint({c[0], c[1], c[2], c[3]}, own, is_masked(table, patch.rank, flow));
  }
  for (std::size_t i = 0; i < sheet.samples.size(); ++i) {
    const Spot spot = sheet.image.centre_of(i);
    if (!is_shown(scene, to_world(Point{spot.x, spot.y, 0}))) sheet.samples[i] = {};
  }
}

}  // namespace clabi::detail::picture
