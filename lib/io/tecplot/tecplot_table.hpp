#pragma once

#include <cstddef>
#include <memory>

#include "io/tables/table.hpp"
#include "io/tecplot/tecplot_file.hpp"

namespace clabi::detail {

/// The values of one zone, with a column for each variable.
std::unique_ptr<Table> table_of_zone(std::shared_ptr<TecplotFile> file, std::size_t zone,
                                     const ReadOptions& options);

}  // namespace clabi::detail
