#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "clabi/field/ftle_field.hpp"
#include "clabi/field/geometry.hpp"
#include "clabi/field/line_sink.hpp"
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
  /// One of the lines' attributes; a vector counts by its magnitude. By default it is the speed,
  /// and lines that do not have that get one colour.
  std::string color_by{};
  /// By default a flat domain is seen face on, and any other from View{}.
  std::optional<View> view{};
  /// The field that was traced. With it, a mesh's outline is drawn and a slice is seen face on.
  std::optional<VectorField> field{};
};

/// Draws a .png or .svg, by the path's extension. The axes span `domain`, such as Grid::bounds(),
/// and any lines that leave it. Past 10 million points it draws a random part of the lines, and
/// says so. An old file stays whole until the new one is complete.
void write_picture(const std::filesystem::path& path, const Streamlines& lines, const Box& domain,
                   const PictureOptions& options = {});

/// The same picture from lines that come in batches. A bad path or view is refused now, and the
/// file appears at finish().
std::unique_ptr<LineSink> open_picture_file(const std::filesystem::path& path, const Box& domain,
                                            const PictureOptions& options = {});

/// Draws the exponents face on, with NaN in grey. Of a volume it draws the middle layer along the
/// grid's third axis.
void write_picture(const std::filesystem::path& path, const FtleField& field,
                   const PictureOptions& options = {});

}  // namespace clabi
