#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clabi/io/read.hpp"
#include "field/field_source.hpp"

namespace clabi::detail {

struct SourcePart {
  /// For messages, such as a file's or a zone's name.
  std::string name;
  std::unique_ptr<FieldSource> source;
};

/// One source whose blocks are those of the parts, which may be grids, meshes or other such joins.
/// Arrays match by name, centering and components, and are NaN in a part that lacks them. Once the
/// vectors are chosen, the parts that lack those are left out. A single part is returned as it is.
std::unique_ptr<FieldSource> join_blocks(std::vector<SourcePart> parts, const ReadOptions& options);

/// The error for a file with nothing to trace in.
Message no_cells();

/// Adds a part's messages, flags, dimensions and heeded options to those of the whole.
void adopt_settings(FieldSource& whole, const FieldSource& part);

}  // namespace clabi::detail
