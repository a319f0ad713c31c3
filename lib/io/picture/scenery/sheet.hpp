#pragma once

// What lies behind the lines of a plane: solids, land, and a scalar.

#include "io/picture/scene.hpp"

namespace clabi::detail::picture {

/// An image of a plane, which fills a camera's plot.
struct Sheet {
  struct Pixel {
    /// Where it is NaN, nothing is painted.
    float value = NAN;
    bool is_solid = false;
  };

  Sheet() = default;
  explicit Sheet(const Camera& camera);

  /// It may call `at` on several threads.
  void sample(const std::function<Pixel(Spot)>& at);
  /// Fits the scale to the samples, and turns them into the image.
  void paint(const ColorChoice& choice);

  Image image;
  std::vector<Pixel> samples;
  ColorScale scale{paper};
  /// It suits lines that have no attribute.
  Color line_color = 0x440154;
};

/// It has no pixels if there is nothing to draw.
Sheet sheet_of(const Scene& scene);

/// These fill in the samples, from a scene whose field is on a Grid or on a Mesh.
void sample_grid(Sheet& sheet, const Scene& scene);
void sample_mesh(Sheet& sheet, const Scene& scene);

/// Gives the plane of a field, or else `seen`. A background also takes the middle of a thin domain.
std::optional<Plane> plane_for_sheet(const VectorField& field, const Box& domain,
                                     const Request& options, const std::optional<Plane>& seen);
/// Gives the normal that points along the nearest of the world's axes.
Point upward_normal(const Plane& plane);
/// Says whether a point of the scene's plane lies in its domain.
bool is_shown(const Scene& scene, const Point& p);

/// Says whether the colour map and the range are for the background, and not for the lines.
inline bool has_main_background(const Request& options) {
  return !options.background.empty() && options.color_by.empty();
}
/// Throws InputError for a background that cannot be drawn.
void check_background(const Box& domain, const Request& options);

}  // namespace clabi::detail::picture
