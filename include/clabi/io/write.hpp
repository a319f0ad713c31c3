#pragma once

#include <filesystem>
#include <memory>

#include "clabi/field/line_sink.hpp"

namespace clabi {

/// Writes .vtp, .csv or .npz, by the path's extension. An old file stays whole until the new one
/// is complete.
void write_lines(const std::filesystem::path& path, const Streamlines& lines);

/// The same in two steps, so that a bad path is refused before the lines are traced.
std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path);

}  // namespace clabi
