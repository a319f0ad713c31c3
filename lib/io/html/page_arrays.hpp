#pragma once

// A scene's numbers, as elements of a web page that hold little-endian arrays in base64.

#include "io/picture/scene.hpp"

namespace clabi::detail::picture {

/// Points are about the middle of the camera's box, whose longest side runs from -1 to 1. The lines
/// are shuffled, so that the first ones are a fair sample, and all run with the flow.
class PageArrays {
 public:
  PageArrays(OutputFile& file, const Scene& scene);

  const Point& half_sides() const { return half_sides_; }

  /// Writes "points", and in "ends" where each line ends among them.
  void write_lines() const;
  void write_values(std::string_view id, const Coloring& coloring) const;
  /// Writes the triangles of "walls" or of a "surface", and the spans of "edges".
  void write_scenery() const;
  void write_points(std::string_view id, std::span<const Point> world) const;

 private:
  void write(std::string_view id, std::span<const std::uint32_t> words) const;
  Transform to_model(const Transform& to_world) const;

  OutputFile& file_;
  const Scene& scene_;
  Point scales_{};
  Point half_sides_{};
  /// It has the number of each point that is written.
  std::vector<std::size_t> order_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace clabi::detail::picture
