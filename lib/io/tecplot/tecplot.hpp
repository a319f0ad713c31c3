#pragma once

#include <memory>

#include "io/bytes/text_file.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// Opens one ordered zone of a Tecplot ASCII file as a table. `text` is at the first record.
std::unique_ptr<Table> open_tecplot(TextFile text, const ReadOptions& options);

}  // namespace clabi::detail
