#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/tables/dialect.hpp"
#include "io/tables/table.hpp"

namespace clabi::detail {

/// What stands above a delimited table's rows.
struct TableHeader {
  /// Empty if the table has no header.
  std::vector<Column> columns;
  std::string line;
  /// Among the sample's lines.
  std::size_t first_row = 0;
  bool is_davis = false;
  /// The first column only counts the rows.
  bool has_index = false;
};

TableHeader find_header(std::string_view file, const std::vector<SampleLine>& lines,
                        const Dialect& dialect);

}  // namespace clabi::detail
