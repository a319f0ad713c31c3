#include "io/picture/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/picture/request.hpp"

namespace clabi::detail::picture {
namespace {

constexpr Color pane = 0xf6f6f7;
constexpr Color grid_line = 0xe0e0e3;
constexpr Color edge_line = 0xa8a8ad;

/// One of the box's twelve.
struct Edge {
  Spot start;
  Spot run;
  /// How many of its two faces are far ones.
  int far_faces;
};

std::array<Edge, 4> edges_along(const Camera& camera, const Box& box, std::size_t axis) {
  std::array<Edge, 4> edges{};
  for (unsigned i = 0; i < 4; ++i) {
    Point p = box.min;
    for (unsigned k = 0; k < 2; ++k) {
      const std::size_t other = (axis + 1 + k) % 3;
      const bool is_low = (i >> k & 1U) == 0;
      if (!is_low) p[other] = box.max[other];
      if (is_low == camera.is_low_face_behind(other)) ++edges[i].far_faces;
    }
    edges[i].start = camera.spot_of(p);
    p[axis] = box.max[axis];
    edges[i].run = camera.spot_of(p) - edges[i].start;
  }
  return edges;
}

Spot run_of(const Camera& camera, std::size_t axis) {
  return edges_along(camera, camera.box(), axis)[0].run;
}

/// An axis that points at the eye has no room for numbers.
bool is_ruled(const Camera& camera, std::size_t axis) {
  return length(run_of(camera, axis)) > 1.5 * font_size;
}

/// The side of an axis for its numbers: below it, or else to its left.
Spot outward_of(const Camera& camera, std::size_t axis) {
  const Spot run = run_of(camera, axis);
  const Spot side = (1 / length(run)) * across(run);
  if (std::abs(side.y) > 1e-6) return side.y > 0 ? side : -1 * side;
  const bool z_has_the_left = axis != 2 && is_ruled(camera, 2);
  return {z_has_the_left ? 1.0 : -1.0, 0};
}

void draw_far_face(Drawing& drawing, const Camera& camera, std::size_t normal) {
  const Box& box = camera.box();
  Point corner = box.min;
  if (!camera.is_low_face_behind(normal)) corner[normal] = box.max[normal];
  const Spot origin = camera.spot_of(corner);
  const std::array<std::size_t, 2> axes{(normal + 1) % 3, (normal + 2) % 3};
  const std::array<Spot, 2> runs{run_of(camera, axes[0]), run_of(camera, axes[1])};
  if (std::abs(dot(runs[0], across(runs[1]))) < 1) return;
  drawing.fill(std::array{origin, origin + runs[0], origin + runs[0] + runs[1], origin + runs[1]},
               pane);
  for (std::size_t k = 0; k < 2; ++k) {
    if (!is_ruled(camera, axes[k])) continue;
    for (const Tick& tick : ruler_of(camera, axes[k], runs[k]).ticks) {
      const Spot foot = origin + tick.place * runs[k];
      drawing.line(foot, foot + runs[1 - k], grid_line, 0.6);
    }
  }
}

void draw_edges(Drawing& drawing, const Camera& camera, const Box& box, int far_faces, Color color,
                double width) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const Edge& edge : edges_along(camera, box, axis)) {
      if (edge.far_faces != far_faces || length(edge.run) < 0.01) continue;
      drawing.line(edge.start, edge.start + edge.run, color, width);
    }
  }
}

}  // namespace

Ruler ruler_of(const Camera& camera, std::size_t axis, Spot run) {
  if (camera.is_map() && axis < 2) {
    return degree_ruler(camera.title(axis), camera.box().min[axis], camera.box().max[axis], run,
                        axis == 0 ? "WE" : "SN");
  }
  Ruler ruler =
      linear_ruler(camera.title(axis), camera.box().min[axis], camera.box().max[axis], run);
  if (camera.stretch(axis) > 1 && !camera.is_map())
    ruler.title += fmt::format(" (stretched {:g}×)", camera.stretch(axis));
  return ruler;
}

void draw_backdrop(Drawing& drawing, const Camera& camera, const Box& domain) {
  if (!camera.is_flat()) {
    for (std::size_t normal = 0; normal < 3; ++normal) draw_far_face(drawing, camera, normal);
    draw_edges(drawing, camera, camera.box(), 2, edge_line, 0.6);
    draw_edges(drawing, camera, camera.box(), 1, edge_line, 0.6);
  }
  if (!camera.exceeds_domain()) return;
  for (const int far_faces : {2, 1, 0}) draw_edges(drawing, camera, domain, far_faces, ink, 0.7);
}

void draw_axes(Drawing& drawing, const Camera& camera) {
  if (camera.is_flat()) {
    const auto [min, max] = camera.plot();
    drawing.stroke(std::array<Spot, 5>{{min, {max.x, min.y}, max, {min.x, max.y}, min}}, ink, 0.7);
  } else {
    draw_edges(drawing, camera, camera.box(), 0, edge_line, 0.4);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!is_ruled(camera, axis)) continue;
    const Spot outward = outward_of(camera, axis);
    const Edge edge = std::ranges::max(edges_along(camera, camera.box(), axis), {},
                                       [&](const Edge& e) { return dot(e.start, outward); });
    if (!camera.is_flat()) drawing.line(edge.start, edge.start + edge.run, ink, 0.7);
    draw_ruler(drawing, ruler_of(camera, axis, edge.run), edge.start, edge.run, outward);
  }
}

void draw_title(Drawing& drawing, const std::string& title) {
  if (!title.empty()) drawing.add({shortened(title, 240), {0, drawing.bounds().min.y - font_size}});
}

void draw_footnote(Drawing& drawing, const std::string& text) {
  drawing.add({text, {0, drawing.bounds().max.y + font_size}});
}

}  // namespace clabi::detail::picture
