#pragma once

// The files that only VTK reads, such as OpenFOAM's. clabi-vtk-reader converts them for clabi's own
// readers, in a temporary folder.

#include <filesystem>
#include <functional>
#include <vector>

#include "clabi/io/read.hpp"

namespace clabi::tools {

using FileWork = std::function<void(const std::vector<std::filesystem::path>&, const ReadOptions&)>;

/// Calls `work` with files that clabi reads itself, and the options for those. They are the same
/// files unless some are a solver's. Messages name the user's files in either case.
void with_readable_files(const std::vector<std::filesystem::path>& paths,
                         const ReadOptions& options, const FileWork& work);

/// These are read_parts, read_series and summarize_parts for files of any format.
VectorField read_files(const std::vector<std::filesystem::path>& paths, const ReadOptions& options);
FieldSeries read_series_of_files(const std::vector<std::filesystem::path>& paths,
                                 const ReadOptions& options);
FileSummary summarize_files(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options);

/// Removes the temporary folder, for a process that is about to die of a signal.
void abandon_converted_files();

}  // namespace clabi::tools
