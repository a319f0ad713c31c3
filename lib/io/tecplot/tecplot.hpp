#pragma once

// Tecplot ASCII. `text` is at the first record.

#include <memory>

#include "field/field_source.hpp"
#include "io/bytes/text_file.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// Opens the points of one zone as a table.
std::unique_ptr<Table> open_tecplot(TextFile text, const ReadOptions& options);

/// Opens the zones of one time as the blocks of a field.
std::unique_ptr<FieldSource> open_tecplot_field(TextFile text, const ReadOptions& options);

}  // namespace clabi::detail
