#pragma once

#include <memory>

#include "field/field_source.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// A table with a row for each point of a lattice. Its other columns of numbers are the arrays.
std::unique_ptr<FieldSource> field_of_table(std::unique_ptr<Table> table,
                                            const ReadOptions& options);

/// Opens Tecplot ASCII or delimited text, as the content shows.
std::unique_ptr<FieldSource> open_text_field(InputFile file, const ReadOptions& options);

}  // namespace clabi::detail
