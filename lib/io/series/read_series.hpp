#pragma once

// Series of any files. A front end that can read more formats than the library supplies its own
// way to read one field.

#include <functional>

#include "field/series/source_times.hpp"
#include "io/series/snapshot_files.hpp"

namespace clabi::detail {

struct PartsReader {
  std::function<SourceTimes(const Paths&, const ReadOptions&)> times;
  std::function<VectorField(const Paths&, const ReadOptions&)> field;
};

/// Reads the library's own formats.
PartsReader own_reader();

/// Some files, and the options that read one snapshot of them.
struct ChosenSnapshot {
  Paths paths;
  ReadOptions options;
};

/// If the files are snapshots, this gives the one that `select` names, or else the first. Other
/// files come back as they are.
ChosenSnapshot choose_snapshot(const Paths& paths, const ReadOptions& options,
                               const PartsReader& reader);

/// Adds the times of the files to the summary of one snapshot.
void add_times(FileSummary& summary, const Paths& paths, const ReadOptions& options,
               const PartsReader& reader);

FieldSeries read_series(const Paths& paths, const ReadOptions& given, const PartsReader& reader);

}  // namespace clabi::detail
