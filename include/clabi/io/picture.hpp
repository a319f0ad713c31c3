#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "clabi/field/ftle_field.hpp"
#include "clabi/field/geometry.hpp"
#include "clabi/field/line_sink.hpp"
#include "clabi/field/section.hpp"
#include "clabi/field/vector_field.hpp"

namespace clabi {

/// Where the eye is, in degrees.
struct View {
  /// About z, from x towards y.
  double azimuth = -60;
  /// Above the xy plane, from -90 to 90.
  double elevation = 22;
};

struct PictureOptions {
  /// One of the lines' attributes. A vector counts by its magnitude, but vorticity in a plane keeps
  /// its sign. By default it is the speed; lines without that, or over a background, get one
  /// colour.
  std::string color_by{};
  /// By default a flat domain is seen face on, and any other from View{}.
  std::optional<View> view{};
  /// The field that was traced. With it, the picture has walls, masks and the file's units. A slice
  /// is seen face on, and longitude and latitude make a map.
  std::optional<VectorField> field{};
  /// What is drawn behind a plane's lines: "speed", "vorticity" or one of the arrays of `field`.
  std::string background{};
  std::string title{};
  /// One of viridis, plasma, inferno, gray and coolwarm, with "_r" after it to reverse it. By
  /// default values of both signs get coolwarm, and others viridis.
  std::string color_map{};
  /// The values at the two ends of the colour bar. This and `color_map` are for the background if
  /// `color_by` is empty, and otherwise for the lines.
  std::optional<std::array<double, 2>> color_range{};
  /// The width and the height in pixels. An SVG or a PDF has 96 to an inch.
  std::optional<std::array<std::size_t, 2>> picture_size{};
  /// That of TraceOptions. The lines' points are then crossings, and are drawn as dots in it.
  std::optional<Section> section{};
};

/// Draws a .png, .svg, .pdf or .html, by the path's extension. The axes span `domain`, such as
/// Grid::bounds(), and any lines that leave it. Past 10 million points, or 3 million for .html, it
/// draws a random part of the lines, and says so. An old file stays whole until the new one is
/// complete.
void write_picture(const std::filesystem::path& path, const Streamlines& lines, const Box& domain,
                   const PictureOptions& options = {});

/// The same picture from lines that come in batches. A bad path or option is refused now, and the
/// file appears at finish().
std::unique_ptr<LineSink> open_picture_file(const std::filesystem::path& path, const Box& domain,
                                            const PictureOptions& options = {});

/// Draws the exponents face on, with NaN in grey. Of a volume it draws the middle layer along the
/// grid's third axis.
void write_ftle_picture(const std::filesystem::path& path, const FtleField& field,
                        const PictureOptions& options = {});

}  // namespace clabi
