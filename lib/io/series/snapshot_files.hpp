#pragma once

// Which files make a series, and in what order.

#include <filesystem>
#include <optional>
#include <vector>

#include "clabi/io/read.hpp"
#include "io/bytes/file_head.hpp"

namespace clabi::detail {

using Paths = std::vector<std::filesystem::path>;

struct SnapshotFiles {
  Paths paths;
  /// A list of files gives each a time.
  std::vector<double> times{};
  /// These are warnings about the names, which matter only if the files have no times.
  std::vector<Message> doubts{};
};

/// Whether a file is ParaView's list of a series' files.
bool is_series_list(const FileHead& head);

/// Gives the files that a .series lists, or with `options.series` the named ones in natural order.
/// Gives nothing if the files are the parts of one field.
std::optional<SnapshotFiles> snapshot_files(const Paths& paths, const ReadOptions& options);

}  // namespace clabi::detail
