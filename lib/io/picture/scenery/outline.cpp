#include "io/picture/scenery/outline.hpp"

#include <algorithm>

#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "field/seeds/patch_finder.hpp"
#include "io/picture/maps.hpp"
#include "io/picture/scenery/cell_faces.hpp"

namespace clabi::detail::picture {
namespace {

void add_crossing(const std::array<Point, 8>& corners, const FaceRing& ring, const Plane& plane,
                  std::vector<Span>& spans) {
  using namespace point_arithmetic;
  std::vector<Point> ends;
  for (std::size_t i = 0; i < ring.size; ++i) {
    const Point& a = corners[ring.corners[i]];
    const Point& b = corners[ring.corners[(i + 1) % ring.size]];
    const double height_a = height_above(plane, a);
    const double height_b = height_above(plane, b);
    if ((height_a > 0) != (height_b > 0))
      ends.push_back(a + height_a / (height_a - height_b) * (b - a));
  }
  for (std::size_t i = 1; i < ends.size(); i += 2) spans.push_back({ends[i - 1], ends[i]});
}

/// Gives the edges of a surface or a section that have nothing beyond them.
std::vector<Span> rim_of(const VectorField& field, const Patches& patches) {
  using namespace point_arithmetic;
  const CellTable* table = patches.table();
  std::vector<Span> spans;
  if (table == nullptr) {
    for (const CellFace& face : faces_of(CellShape::hexahedron, 3))
      add_crossing(corners_of(field.grid()), ring_of(face), patches.cut(), spans);
    return spans;
  }
  for_each_open_face(*table, [&](std::size_t rank, const FaceRing& ring) {
    const std::array<Point, 8> corners = patch_of(*table, rank).corners;
    if (table->dimension == 3) return add_crossing(corners, ring, patches.cut(), spans);
    spans.push_back({corners[ring.corners[0]], corners[ring.corners[1]]});
  });
  // Faces that do not match have no twins either, but lines cross them.
  const PatchFinder finder(patches);
  std::erase_if(spans, [&](const Span& span) {
    const PatchFinder::Foot middle = finder.nearest(0.5 * (span[0] + span[1]));
    const Point aside = 0.01 / norm(middle.normal) * cross(middle.normal, span[1] - span[0]);
    return std::max(finder.nearest(middle.point + aside).distance,
                    finder.nearest(middle.point - aside).distance) < 0.5 * norm(aside);
  });
  return spans;
}

/// An edge of a face.
struct Hinge {
  std::pair<std::uint32_t, std::uint32_t> points;
  /// It leads from the edge into the face, at a right angle, and has a length of 1.
  Point inward;
};

void add_hinges(const CellTable& table, std::size_t rank, const FaceRing& ring,
                std::vector<Hinge>& hinges) {
  using namespace point_arithmetic;
  const LinearCell cell = table.cell(rank);
  const auto point = [&](std::size_t i) {
    const std::uint32_t own = cell.points[ring.corners[i % ring.size]];
    return table.same_points.empty() ? own : table.same_points[own];
  };
  const auto place = [&](std::size_t i) { return table.world_position(point(i)); };
  const Point normal = cross(place(2) - place(0), place(3) - place(1));
  for (std::size_t i = 0; i < ring.size; ++i) {
    const Point inward = cross(normal, place(i + 1) - place(i));
    if (norm(inward) > 0)
      hinges.push_back({std::minmax({point(i), point(i + 1)}), 1 / norm(inward) * inward});
  }
}

/// Gives the edges at which a surface, or a volume's boundary, bends sharply or turns from the eye.
std::vector<Span> creases_of(const CellTable& table, const Transform& to_page) {
  using namespace point_arithmetic;
  std::vector<Hinge> hinges;
  if (table.dimension == 3) {
    for_each_open_face(table, [&](std::size_t rank, const FaceRing& ring) {
      add_hinges(table, rank, ring, hinges);
    });
  }
  for (std::size_t rank = 0; rank < table.size() && table.dimension == 2; ++rank) {
    const bool is_triangle = table.cell(rank).shape == CellShape::wedge;
    add_hinges(table, rank, is_triangle ? FaceRing{3, {0, 1, 2}} : FaceRing{4, {0, 1, 3, 2}},
               hinges);
  }
  std::ranges::sort(hinges, {}, &Hinge::points);
  std::vector<Span> spans;
  for (std::size_t i = 1; i < hinges.size(); ++i) {
    const Hinge& one = hinges[i - 1];
    const Hinge& other = hinges[i];
    if (one.points != other.points) continue;
    const Span span{table.world_position(one.points.first),
                    table.world_position(one.points.second)};
    const auto side = [&](const Hinge& hinge) {
      return cross(to_page(span[1] - span[0]), to_page(hinge.inward))[2];
    };
    const double bend = dot(one.inward, other.inward);
    // The faces are more than 35 degrees from flat, or they fold over on the page.
    if (bend > -0.82 || (bend > -0.999999 && side(one) * side(other) > 0)) spans.push_back(span);
  }
  return spans;
}

std::optional<Span> part_within(const Span& span, const Box& box) {
  using namespace point_arithmetic;
  const double slack = 1e-4 * norm(box.max - box.min);
  const Point run = span[1] - span[0];
  double first = 0;
  double last = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = (box.min[axis] - slack - span[0][axis]) / run[axis];
    const double high = (box.max[axis] + slack - span[0][axis]) / run[axis];
    first = std::max(first, std::min(low, high));
    last = std::min(last, std::max(low, high));
  }
  if (!(first < last)) return std::nullopt;
  return Span{span[0] + first * run, span[0] + last * run};
}

}  // namespace

Outline outline_of(const Scene& scene, const Transform* to_page) {
  const std::optional<VectorField>& field = scene.options.field;
  if (!field || fills_its_grid(*field)) return {};
  // The rim of a global mesh is its seam.
  if (scene.options.legend.is_map && goes_round(scene.domain, nullptr)) return {};
  const Patches patches(*field, scene.section);
  const auto shown_of = [&](const std::vector<Span>& spans) {
    std::vector<Span> parts;
    // So many would hide the lines.
    if (spans.size() > 100'000) return parts;
    for (const Span& span : spans) {
      const bool crosses_seam =
          scene.options.legend.is_map && std::abs(span[1][0] - span[0][0]) > 180;
      const std::optional<Span> part = part_within(span, scene.domain);
      if (part && !crosses_seam) parts.push_back(*part);
    }
    return parts;
  };
  Outline outline;
  if (patches.table() != nullptr && !(scene.section && scene.camera.is_flat()))
    outline.creases =
        shown_of(creases_of(*patches.table(), {to_page != nullptr ? to_page->linear : Matrix{}}));
  if (patches.dimension() == 2) outline.rim = shown_of(rim_of(*field, patches));
  return outline;
}

}  // namespace clabi::detail::picture
