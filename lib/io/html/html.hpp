#pragma once

// Web pages that are one file, and load nothing.

#include <string>

#include "io/bytes/output_file.hpp"

namespace clabi::detail::picture {

class Drawing;
struct Scene;

/// Writes the lines with the scripts that show them.
void write_viewer(OutputFile& file, const Scene& scene, const std::string& footnote);
/// Writes a drawing as it is.
void write_still_html(OutputFile& file, const Drawing& drawing);

}  // namespace clabi::detail::picture
